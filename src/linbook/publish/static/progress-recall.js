// Brings a question from its chapter to the progress page, loading only the chapters that it needs.
(() => {
  "use strict";
  const { questions, element, questionWords: words } = window.linbook;
  const FOLDER = new URL("recall/", document.currentScript.src);
  const pages = JSON.parse(document.getElementById("lb-catalogue").textContent);
  const fragments = new Map(), loading = new Map();
  let copies = 0;

  function load(page) {
    const request = (resolve) => {
      const src = new URL(`${page.name}.js`, FOLDER);
      document.head.append(element("script", { src, onload: resolve, onerror: resolve }));
    };
    if (!loading.has(page)) loading.set(page, new Promise(request));
    return loading.get(page);
  }

  // Its links were written for its own page, and it may be shown twice on this one.
  function adopt(html, home) {
    const box = element("template", { innerHTML: html }).content.firstElementChild;
    const prefix = `copy-${++copies}-`;
    for (const node of [box, ...box.querySelectorAll("*")]) {
      if (node.hasAttribute("href")) node.setAttribute("href", new URL(node.getAttribute("href"), home));
      for (const name of ["id", "aria-labelledby", "aria-describedby"].filter((name) => node.hasAttribute(name))) {
        node.setAttribute(name, node.getAttribute(name).replace(/\S+/g, `${prefix}$&`));
      }
    }
    // These may scroll, and the theme lets the keyboard reach only those that the page began with.
    box.querySelectorAll(".pst-scrollable-table-container, pre").forEach((part) => (part.tabIndex = 0));
    return document.adoptNode(box);
  }

  async function fill(place, { page, id, figure }, onFirstTry) {
    await load(page);
    if (!fragments.has(id)) return place.append(element("p", {}, words("not_loaded", { title: page.title })));
    const home = new URL(page.address, location.href);
    const box = adopt(fragments.get(id), home);
    box.dataset.id = id;
    if (box.matches(".question")) {
      const source = words(figure ? "with_figure" : "from", { title: page.title });
      const link = element("a", { href: new URL(`#${id}`, home) }, source);
      box.querySelector(".lb-asks").after(element("p", { className: "lb-hint" }, link));
      questions.start(box, id, onFirstTry);
    }
    place.append(box);
    return questions.typeset(box);
  }

  window.linbook.recall = {
    pages,
    tasks: (page, kind) => page[kind].map((task) => ({ page, ...task })),
    receive: (byId) => Object.entries(byId).forEach(([id, html]) => fragments.set(id, html)),
    show(task, onFirstTry = () => {}) {
      const place = element("div", {});
      fill(place, task, onFirstTry);
      return place;
    },
  };
})();
