// A mock interview, drawn at random from the whole book.
(() => {
  "use strict";
  const { recall, element, questionWords: words } = window.linbook;
  const WRITTEN = 8, SPOKEN = 3;
  const any = (items) => items[Math.floor(Math.random() * items.length)];

  // One from each of so many stretches of the list, so that the draw covers the book.
  function spread(items, count) {
    const n = Math.min(count, items.length);
    const edge = (i) => Math.floor((i * items.length) / n);
    return Array.from({ length: n }, (_, i) => any(items.slice(edge(i), edge(i + 1))));
  }

  function writtenPart() {
    const chapters = recall.pages.map((page) => recall.tasks(page, "questions").filter(({ figure }) => !figure));
    const tasks = spread(chapters.filter((chapter) => chapter.length), WRITTEN).map(any);
    const tries = [], score = element("p", { role: "status", className: "lb-score" });
    const onFirstTry = (isRight) => {
      tries.push(isRight);
      const right = tries.filter(Boolean).length;
      score.textContent = words("score", { right, answered: tries.length, total: tasks.length });
    };
    return tasks.length ? [...tasks.map((task) => recall.show(task, onFirstTry)), score] : [];
  }

  const everywhere = (kind) => recall.pages.flatMap((page) => recall.tasks(page, kind));
  const spokenPart = () => spread(everywhere("spoken"), SPOKEN).map((task) => recall.show(task));
  const codingPart = () =>
    spread(everywhere("workbenches"), 1).map(({ page, id, title }) => {
      const [before, after] = words("in_chapter", { link: "\0", title: page.title }).split("\0");
      return element("p", {}, before, element("a", { href: `${page.address}#${id}` }, title), after);
    });

  const paper = element("div", {});
  // The draw and its score live only in this page, so its links open in another tab.
  paper.addEventListener("click", ({ target }) => target.closest("a[href]")?.setAttribute("target", "_blank"));
  const button = element("button", { type: "button" }, words("start"));
  button.addEventListener("click", () => {
    const parts = Object.entries({ written: writtenPart(), spoken: spokenPart(), coding: codingPart() });
    paper.replaceChildren(...parts.flatMap(([key, nodes]) => (nodes.length ? [element("h3", {}, words(key)), ...nodes] : [])));
    button.textContent = words("again");
  });
  document.querySelector("[data-part=interview]").replaceChildren(element("p", {}, button), paper);
})();
