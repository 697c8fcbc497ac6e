// Gives each slide the largest type at which it fits. What does not fit at the floor scrolls.
(() => {
  "use strict";
  const { slides } = window.linbook;
  // In the slide's own pixels: 1280 of them span a screen, and about 400 an upright phone.
  const WIDE = { text: [32, 30, 28, 26, 24, 22, 20], formula: 22, code: 18 };
  const UPRIGHT = { text: [20, 18, 16, 15], formula: 15, code: 11 };
  const CHOICES_WIDTHS = ["44%", "54%", "34%"];

  const sizeOf = (element) => parseFloat(getComputedStyle(element).fontSize);
  const wholeFormulas = new WeakMap();

  // Rows that come from one equation get the same columns, so that they line up across steps.
  function lineUp(formulas) {
    const rows = formulas.map((formula) => [...(formula.querySelector("mjx-mtr")?.children ?? [])]);
    rows.flat().forEach((cell) => (cell.style.minWidth = ""));
    const widths = [];
    for (const row of rows) {
      row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, cell.offsetWidth / sizeOf(cell))));
    }
    const total = (list) => list.reduce((sum, width) => sum + width, 0);
    if (total(widths) * sizeOf(formulas[0]) > 1.1 * formulas[0].clientWidth) return; // not worth smaller type
    rows.forEach((row, i) => {
      row.forEach((cell, column) => (cell.style.minWidth = `${widths[column]}em`));
      formulas[i].querySelector("mjx-math").style.paddingRight = `${total(widths.slice(row.length || Infinity))}em`;
    });
  }

  function narrow(elements, widthOf, floor) {
    const ratio = Math.min(...elements.map((element) => element.clientWidth / widthOf(element)));
    const size = sizeOf(elements[0]);
    if (ratio >= 1) return;
    const smaller = Math.max(Math.min(floor, size), Math.floor(size * ratio * 0.98));
    elements.forEach((element) => (element.style.fontSize = `${smaller}px`));
  }

  const mathsOf = (formula) => formula.querySelector("mjx-math");
  const formulaWidth = (formula) => mathsOf(formula).offsetWidth;

  function fitFormulas(slide, floor) {
    const groups = new Map();
    for (const formula of slide.querySelectorAll(".lb-body .lb-formula:has(mjx-math)")) {
      if (!wholeFormulas.has(formula)) wholeFormulas.set(formula, mathsOf(formula));
      if (formula.classList.contains("lb-broken")) mathsOf(formula).replaceWith(wholeFormulas.get(formula));
      formula.classList.remove("lb-broken");
      formula.style.fontSize = mathsOf(formula).style.paddingRight = "";
      const key = formula.parentElement.dataset.rowsOf ?? formula;
      groups.set(key, [...(groups.get(key) ?? []), formula]);
    }
    for (const formulas of groups.values()) {
      if (formulas.length > 1) lineUp(formulas);
      narrow(formulas, formulaWidth, floor);
      for (const formula of formulas.filter((each) => formulaWidth(each) > each.clientWidth)) {
        mathsOf(formula).replaceWith(window.linbook.brokenFormula(mathsOf(formula)));
        formula.classList.add("lb-broken");
      }
    }
  }

  function fitCode(slide, floor) {
    const blocks = [...slide.querySelectorAll(".lb-body :is(pre, .text_html:has(> div > table, > table))")];
    blocks.forEach((block) => (block.style.fontSize = ""));
    if (blocks.length) narrow(blocks, (block) => block.scrollWidth, floor);
  }

  // The choices and the verdict beside them share the width in the way that is least tall.
  function shareWidth(form) {
    const heightAt = (share) => {
      form.style.setProperty("--lb-choices-width", share);
      return form.offsetHeight;
    };
    const heights = CHOICES_WIDTHS.map(heightAt);
    heightAt(CHOICES_WIDTHS[heights.indexOf(Math.min(...heights))]);
  }

  slides.fit = (slide) => {
    const floors = document.documentElement.classList.contains("lb-upright") ? UPRIGHT : WIDE;
    const body = slide.querySelector(".lb-body");
    slide.classList.add("lb-measured");
    for (const size of floors.text) {
      slide.style.setProperty("--lb-text", `${size}px`);
      if (size === floors.text[2]) slide.querySelectorAll("form:has(.lb-choice):has(.lb-reason)").forEach(shareWidth);
      fitFormulas(slide, floors.formula);
      fitCode(slide, floors.code);
      if (body.scrollHeight <= body.clientHeight && body.scrollWidth <= body.clientWidth) break;
    }
    slide.classList.remove("lb-measured");
  };
})();
