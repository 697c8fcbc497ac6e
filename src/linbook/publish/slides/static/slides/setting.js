// What must be settled before the book's own scripts and MathJax run.
(() => {
  "use strict";
  // A room's vote is nobody's progress: it starts blank, and is not kept.
  window.linbook = { progress: { get() {}, set() {}, subscribe() {} }, slides: {} };

  window.MathJax = {
    options: { enableMenu: false },
    chtml: { matchFontHeight: false, scale: 1.08 },
    startup: { typeset: false }, // deck.js asks, a slide at a time
  };

  let mode = null;
  try {
    mode = localStorage.getItem("mode"); // the reader's choice in the book
  } catch {
    // a blocked store holds no choice
  }
  const isDark = mode === "dark" || (mode !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
})();
