// The progress page: what is done, what was missed, and the buttons that save, load and clear.
(() => {
  "use strict";
  const { progress, progressFile, recall, element, questionWords: words } = window.linbook;
  const AT_A_TIME = 5;
  const part = (name) => document.querySelector(`[data-part=${name}]`);
  const button = (text, onclick) => element("button", { type: "button", onclick }, text);
  const tasksOf = (pages, kind) => pages.flatMap((page) => recall.tasks(page, kind));
  const missedIn = (pages) => tasksOf(pages, "questions").filter(({ id }) => progress.get("question", id)?.missed);

  function fillCell(cell, tasks, isDone) {
    const value = tasks.filter(isDone).length, max = tasks.length;
    const bar = element("progress", { max, value, ariaHidden: "true" });
    cell.replaceChildren(...(max ? [words("done", { count: value, total: max }), bar] : ["–"]));
  }

  function chapterTable() {
    const table = part("chapters").querySelector("table"), troubles = element("div", { role: "alert" });
    const rows = [...table.tBodies[0].rows].map((row) => [row, recall.pages.filter(({ name }) => name === row.dataset.page)]);
    const total = table.createTFoot().insertRow();
    total.append(element("th", { scope: "row" }, words("whole_book")), element("td", {}), element("td", {}));
    part("chapters").prepend(troubles);
    return () => {
      for (const [{ cells }, pages] of [...rows, [total, recall.pages]]) {
        fillCell(cells[1], tasksOf(pages, "questions"), ({ id }) => progress.get("question", id)?.state === "right");
        fillCell(cells[2], tasksOf(pages, "workbenches"), ({ id }) => progress.get("workbench", id)?.passed);
        const missed = missedIn(pages).length;
        if (missed) cells[1].append(element("small", {}, words("to_review", { count: missed })));
      }
      const damaged = progress.damaged().length;
      const texts = [...progress.troubles()].map((cause) => words(`store_${cause}`));
      if (damaged) texts.push(words("damaged", { count: damaged }));
      if (troubles.textContent !== texts.join("")) {
        troubles.replaceChildren(...texts.map((text) => element("p", { className: "lb-unkept" }, text)));
      }
    };
  }

  // A question that has been tried here stays in view, so that its feedback can be read.
  function missedList() {
    const count = element("p", { role: "status" }), list = element("div", {});
    const shown = new Map(), tried = new Set();
    const waiting = () => missedIn(recall.pages).filter(({ id }) => !shown.has(id));
    const more = button(words("more"), () => {
      add(AT_A_TIME).at(0).focus();
      more.hidden = !waiting().length;
    });

    function add(howMany) {
      return waiting().slice(0, Math.max(howMany, 0)).map((task) => {
        const place = Object.assign(recall.show(task, () => tried.add(task.id)), { tabIndex: -1 });
        shown.set(task.id, place);
        return list.appendChild(place);
      });
    }

    part("missed").replaceChildren(count, list, element("p", {}, more));
    return (isLocal) => {
      const missed = missedIn(recall.pages).map(({ id }) => id);
      for (const [id, place] of shown) {
        if (isLocal || missed.includes(id) || (tried.has(id) && progress.get("question", id))) continue;
        place.remove();
        shown.delete(id);
        tried.delete(id);
      }
      if (!isLocal) add(AT_A_TIME - shown.size); // never above a reader who is at work further down
      count.textContent = missed.length ? words("missed", { count: missed.length }) : words("none_missed");
      more.hidden = !waiting().length;
    };
  }

  function fileButtons() {
    const status = element("p", { role: "status" }), versions = element("div", {});
    const picker = element("input", { type: "file", accept: ".json,application/json", hidden: true });
    picker.addEventListener("change", async () => {
      const [file] = picker.files;
      if (file) status.textContent = await progressFile.load(file);
      picker.value = ""; // so that the same file can be chosen again
    });
    function clear() {
      if (!confirm(words("confirm_clear"))) return;
      progress.clear();
      status.textContent = words("cleared");
      refresh(false);
    }
    const buttons = [button(words("save"), progressFile.save), button(words("load"), () => picker.click()), button(words("clear"), clear)];
    part("file").replaceChildren(element("p", { className: "lb-buttons" }, ...buttons, picker), status, versions);

    const titles = new Map(tasksOf(recall.pages, "workbenches").map(({ id, title }) => [id, title]));
    const folded = (id, code) =>
      element("details", { className: "lb-fold" },
        element("summary", {}, words("other_code", { title: titles.get(id) ?? id })), element("pre", { tabIndex: 0 }, code));
    return () => versions.replaceChildren(...progress.entries().flatMap(({ id, others }) => others.map((code) => folded(id, code))));
  }

  const views = [chapterTable(), missedList(), fileButtons()];
  const refresh = (isLocal) => views.forEach((view) => view(isLocal));
  let pending; // a loaded file brings hundreds of changes at once
  progress.subscribe(({ isLocal }) => {
    if (isLocal) return refresh(true);
    clearTimeout(pending);
    pending = setTimeout(refresh, 0, false);
  });
  refresh(false);
})();
