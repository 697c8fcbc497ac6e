// Shows each slide of the open deck in full, and says what is wrong with it and how large its type is.
(() => {
  "use strict";
  const { Reveal, linbook } = window;
  // Pixels of a slide that is 1280 wide, which are those of a 1280 × 720 screen.
  const FLOORS = { text: 18, formula: 22, code: 18, figure: 16 };
  const UNSEEN = "mjx-assistive-mml, .lb-spoken, .pg-spoken, svg *, option, .notes";

  const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize);
  const name = (element) => `${element.localName}${element.className ? `.${element.getAttribute("class").split(" ")[0]}` : ""}`;
  const seen = (slide, selector) =>
    [...slide.querySelectorAll(selector)].filter((each) => each.checkVisibility() && !each.closest(UNSEEN));
  const hasWords = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());

  function* spills(slide) {
    const frame = slide.getBoundingClientRect(), screen = document.documentElement;
    if (frame.right > screen.clientWidth + 1 || frame.bottom > innerHeight + 1) yield "the slide is larger than the screen";
    for (const element of [slide, ...seen(slide, "*:not(mjx-math *, input, select, svg)")]) {
      const { overflowX, display } = getComputedStyle(element);
      const box = element.getBoundingClientRect();
      const isBounded = overflowX !== "visible" || element.matches(".lb-slide, .lb-formula, .lb-figure, .lb-controls, .lb-control, .pg-card");
      const [wide, tall] = [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight];
      if (isBounded && display !== "inline" && wide > 1) yield `${name(element)} is ${wide} px too wide`;
      else if (isBounded && display !== "inline" && tall > 2 && !element.matches(".lb-formula, dt")) yield `${name(element)} is ${tall} px too tall`;
      else if (box.width && Math.max(frame.left - box.left, box.right - frame.right, box.bottom - frame.bottom) > 1) yield `${name(element)} leaves the slide`;
    }
  }

  // Of a figure, the size of a tick's label in its largest panel.
  function sizes(slide) {
    const least = (values) => (values.length ? Math.round(10 * Math.min(...values)) / 10 : null);
    const ticks = (figure) => Math.max(...[...figure.querySelectorAll(".lb-panel, .pg-plot")].map((svg) => {
      const { width, height } = svg.viewBox.baseVal, label = svg.querySelector("text");
      return label ? sizeOf(label) * Math.min(svg.clientWidth / width, svg.clientHeight / height) : 0;
    }));
    return {
      text: least(seen(slide, ".lb-body :not(pre, pre *, mjx-container *)").filter(hasWords).map(sizeOf)),
      prose: least(seen(slide, ".lb-body").map(sizeOf)),
      formula: least(seen(slide, ".lb-formula").map(sizeOf)),
      code: least(seen(slide, "pre").map(sizeOf)),
      figure: least(seen(slide, ".lb-figure").map(ticks)),
    };
  }

  function faults(slide) {
    const found = [...new Set(spills(slide))].slice(0, 2);
    for (const error of slide.querySelectorAll("mjx-merror")) found.push(`MathJax: ${error.dataset.mjxError}`);
    // MathJax shows a command that it does not know in red.
    for (const unknown of slide.querySelectorAll("mtext[mathcolor=red]")) found.push(`MathJax: unknown ${unknown.textContent}`);
    if (slide.querySelector(":is(.math, .lb-formula):not(:has(mjx-container))")) found.push("a formula is not typeset");
    if (slide.querySelector(":is(.explorable, .playground, .question):not([data-ready])")) found.push("a control has not started");
    for (const [kind, size] of Object.entries(sizes(slide))) {
      if (size !== null && size < FLOORS[kind]) found.push(`${kind} of ${size} px is below ${FLOORS[kind]}`);
    }
    return found;
  }

  // No frame is painted meanwhile, which would double the cost.
  async function settled(slide) {
    for (const verdict of slide.querySelectorAll(".lb-verdict:has(.math)")) await linbook.questions.typeset(verdict);
    await null; // the slide is fitted again, by an observer
  }

  // With every step shown. A question is measured before and after its answer is shown.
  async function measure(index, { answers = true } = {}) {
    const slide = Reveal.getSlides()[index];
    const questions = [...slide.querySelectorAll(".question")];
    slide.querySelectorAll("form:has(.lb-reason)").forEach((form) => form.dispatchEvent(new Event("input")));
    Reveal.slide(index, 0, slide.querySelectorAll(".lb-step").length - 1);
    await settled(slide);
    const found = faults(slide);
    if (questions.length && answers) {
      questions.forEach((question) => question.querySelector(".lb-reveal").click());
      await settled(slide);
      if (!slide.querySelector(".lb-verdict .lb-reason")) found.push("the answer is not shown");
      found.push(...faults(slide).map((fault) => `with its answer, ${fault}`));
    }
    return { number: index + 1, id: slide.id, faults: found, sizes: sizes(slide) };
  }

  window.measureSlide = measure;
  window.measureDeck = async () => {
    const results = [];
    linbook.slides.prepareAll();
    for (const index of Reveal.getSlides().keys()) results.push(await measure(index));
    return results;
  };
})();
