// Which keys belong to a control and which turn the page, and the buttons of the bar.
(() => {
  "use strict";
  const { Reveal, linbook } = window;
  const root = document.documentElement;
  const CONTROLS = "input, select, textarea, .pg-plot *";
  const PRESSED = "button, summary, a";
  const menu = document.querySelector(".lb-menu");

  linbook.slides.isForDeck = ({ target, key }) =>
    !target.closest?.(CONTROLS) && !(target.closest?.(PRESSED) && [" ", "Enter"].includes(key));

  // A clicker has only these two keys, so they turn the page whatever has the focus.
  const CLICKER = { PageDown: () => Reveal.next(), PageUp: () => Reveal.prev() };
  addEventListener("keydown", (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    if (!(event.key in CLICKER && isPlain && Reveal.isReady() && event.target.closest?.(CONTROLS))) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur();
    CLICKER[event.key]();
  }, { capture: true });

  // On the body, so after the control has had the key and before reveal opens its overview.
  document.body.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !(menu.open || event.target.closest(`${CONTROLS}, ${PRESSED}`))) return;
    event.stopPropagation();
    event.target.blur();
    menu.open = false;
  });

  // A button that was clicked keeps no focus, or the space bar would press it again.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0) target.closest("button")?.blur();
    if (!target.closest(".lb-menu summary")) menu.open = false;
  });

  const ACTIONS = {
    previous: () => Reveal.prev(),
    next: () => Reveal.next(),
    overview: () => Reveal.toggleOverview(),
    fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen?.()),
    speaker: () => Reveal.getPlugin("notes").open(),
    notes() {
      Reveal.configure({ showNotes: !Reveal.getConfig().showNotes });
      Reveal.layout(); // they take a quarter of the width
    },
    theme: () => (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark"),
    print: () => print(),
  };
  for (const button of document.querySelectorAll(".lb-bar [data-do]")) {
    button.addEventListener("click", ACTIONS[button.dataset.do]);
  }
})();
