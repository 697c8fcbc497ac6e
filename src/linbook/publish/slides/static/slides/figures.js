// What a figure needs on a slide beyond what it has in the chapter.
(() => {
  "use strict";
  const { element } = window.linbook;
  const deck = document.querySelector(".reveal");

  // A slider must not move under the pointer when the value beside it grows.
  for (const slider of deck.querySelectorAll("input[data-texts]")) {
    const widths = JSON.parse(slider.dataset.texts).map((text) => text.replace(/\p{Script=Han}/gu, "00").length);
    slider.closest(".lb-control").style.setProperty("--lb-letters", Math.max(...widths));
  }

  // Of three or four panels one is large. A click chooses it, and the next key takes them in turn.
  for (const row of deck.querySelectorAll(".lb-panels:has(> :nth-child(3))")) {
    [...row.children].forEach((panel, i) => {
      panel.addEventListener("click", () => (row.dataset.large = i + 1));
      if (i > 0) row.parentElement.append(element("span", { className: "fragment lb-panel-step" }));
    });
  }
  for (const type of ["fragmentshown", "fragmenthidden"]) {
    deck.addEventListener(type, ({ fragment }) => {
      if (!fragment.matches(".lb-panel-step")) return;
      const figure = fragment.parentElement;
      figure.querySelector(".lb-panels").dataset.large = 1 + figure.querySelectorAll(".lb-panel-step.visible").length;
    });
  }

  // Any move of its slider stops a figure that is playing.
  deck.addEventListener("slidechanged", ({ previousSlide }) => {
    previousSlide?.querySelectorAll(".lb-play + input").forEach((slider) => slider.dispatchEvent(new Event("input")));
  });
})();
