// Starts reveal with slides of the screen's shape, or lays them out as sheets to be printed.
(() => {
  "use strict";
  const { Reveal, RevealNotes, MathJax } = window;
  const { slides } = window.linbook;
  const root = document.documentElement;
  const all = [...document.querySelectorAll(".lb-slide")];
  const asked = new URLSearchParams(location.search);
  const WIDTH = 1280, HEIGHT = 720, WIDEST = 1600, TALLEST = 1024, UPRIGHT_WIDEST = 520;

  // A slide is never smaller than 1280 × 720, so what fits at 16:9 fits at any other shape.
  function shape() {
    const ratio = innerWidth / innerHeight;
    const isUpright = ratio < 1 && !asked.has("receiver"); // those are the speaker's previews
    root.classList.toggle("lb-upright", isUpright);
    const width = isUpright ? Math.min(innerWidth, UPRIGHT_WIDEST) : Math.min(Math.max(WIDTH, HEIGHT * ratio), WIDEST);
    const height = isUpright ? width / ratio : Math.min(Math.max(HEIGHT, width / ratio), TALLEST);
    return { width: Math.round(width), height: Math.round(height) };
  }

  // Formulas are set when a slide is first needed, so that a deck opens at once.
  const typeset = new Set(), fitted = new Set();
  function prepare(wanted) {
    const fresh = wanted.filter((slide) => !typeset.has(slide));
    fresh.forEach((slide) => typeset.add(slide));
    const formulas = fresh.flatMap((slide) => [...slide.querySelectorAll(".math, .lb-formula")]);
    if (formulas.length) MathJax.typeset(formulas);
    for (const slide of wanted.filter((each) => !fitted.has(each))) {
      slides.fit(slide);
      fitted.add(slide);
    }
  }

  function show() {
    const slide = Reveal.getCurrentSlide();
    const number = all.indexOf(slide) + 1;
    prepare(Reveal.isOverview() ? all : all.slice(number - 1, number + 1)); // the speaker sees the next
    document.querySelector(".lb-count").textContent = `${number} / ${all.length}`;
    for (const link of document.querySelectorAll("a[hreflang]")) link.hash = `/${slide.id}`;
  }

  function leave({ previousSlide }) {
    if (previousSlide?.contains(document.activeElement)) document.activeElement.blur();
  }

  function reshape() {
    if (root.classList.contains("lb-sheets")) return;
    const size = shape(), now = Reveal.getConfig();
    if (size.width !== now.width || size.height !== now.height) Reveal.configure(size);
    fitted.clear();
    show();
  }

  function laySheets() {
    root.classList.remove("lb-upright");
    root.classList.add("lb-sheets");
    fitted.clear();
    prepare(all);
  }

  async function present() {
    await Reveal.initialize({
      ...shape(),
      margin: 0,
      minScale: 0.05,
      maxScale: 8,
      display: "flex",
      center: false,
      controls: false,
      transition: "none",
      backgroundTransition: "none",
      hash: true,
      scrollActivationWidth: null,
      keyboardCondition: slides.isForDeck,
      plugins: [RevealNotes],
    });
    Reveal.on("slidechanged", leave);
    for (const type of ["slidechanged", "overviewshown"]) Reveal.on(type, show);
    addEventListener("resize", reshape);
    document.fonts.addEventListener("loadingdone", reshape);
    let theme;
    addEventListener("beforeprint", () => {
      [theme, root.dataset.theme] = [theme ?? root.dataset.theme, "light"];
      laySheets();
    });
    addEventListener("afterprint", () => {
      [theme, root.dataset.theme] = [undefined, theme ?? root.dataset.theme];
      root.classList.remove("lb-sheets");
      Reveal.layout();
      reshape();
    });
    show();
    // Printing cannot wait for a font, and a formula on a later slide may need any of them.
    document.fonts.forEach((font) => font.family.includes("MJX") && font.load());
  }

  slides.prepareAll = () => prepare(all);
  all.forEach((slide, i) => (slide.dataset.number = i + 1));

  MathJax.startup.promise.then(async () => {
    if (asked.has("print-pdf")) {
      root.dataset.theme = "light";
      document.fonts.addEventListener("loadingdone", laySheets);
      laySheets();
    } else {
      await present();
    }
    root.dataset.ready = "";
  });
})();
