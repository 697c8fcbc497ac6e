// The link to another edition leads to the section that is being read. Anchors are the same in all.
(() => {
  "use strict";
  const READING_LINE = 0.3; // of the window's height, from its top

  function anchorInView() {
    const isInView = ({ top, bottom }) => top > -innerHeight * READING_LINE && top < innerHeight && bottom > 0;
    const named = document.querySelector(":target");
    if (named && isInView(named.getBoundingClientRect())) return location.hash;
    const begun = (section) => section.getBoundingClientRect().top < innerHeight * READING_LINE;
    const section = [...document.querySelectorAll("article section section[id]:not([id$='-content'])")].findLast(begun);
    return section ? `#${section.id}` : "";
  }

  function aim({ target }) {
    const link = target.closest?.("a.lb-language");
    if (link) Object.assign(link, { search: location.search, hash: anchorInView() });
  }

  // Before a click, so that a link that is copied or opened in a new tab is right too.
  for (const event of ["pointerdown", "focusin", "click"]) document.addEventListener(event, aim, true);
})();
