// Tells the reader, beside their work, when the browser is not keeping it.
(() => {
  "use strict";
  const { progress, progressFile, element, questionWords: words } = window.linbook;

  progress.subscribe(({ id, isLocal, unkept }) => {
    const box = document.activeElement?.closest(`[data-id="${CSS.escape(id)}"]`) ?? document.getElementById(id);
    if (!isLocal || !box) return;
    const notice = box.querySelector(".lb-unkept");
    if (!unkept) notice?.remove();
    else if (!notice) {
      const button = element("button", { type: "button", onclick: progressFile.save }, words("save_this_page"));
      box.append(element("p", { className: "lb-unkept", role: "alert" }, words(`store_${unkept}`), " ", button));
    }
  });
})();
