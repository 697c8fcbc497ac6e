// MathJax 3 never breaks a line. So a displayed formula that is too wide is replaced by a copy in
// nested pieces, which wrap as a typesetter would: at wide spaces, then at relations, then at sums.
(() => {
  "use strict";
  const RELATIONS = "=<>≤≥≈≠∼∝≡←→⇒⟹⟺⟶⪯⪰";
  const OPERATORS = "+−±×⋅";
  const [OPENING, CLOSING, BARS] = ["([{⟨", ")]}⟩", "|‖∥"];

  const is = (node, name) => node?.localName === `mjx-${name}`;
  const isGap = (node) => parseFloat(node.querySelector(":scope > mjx-mspace")?.style.width) >= 1;

  // The operator or bracket that a node is, with or without a power, or else a blank.
  function signOf(node) {
    const inner = /^mjx-(msu[bp]|msubsup|texatom|mstyle)$/.test(node.localName);
    if (inner && node.firstElementChild) return signOf(node.firstElementChild);
    const code = is(node, "mo") && node.firstElementChild?.className.match(/c([0-9A-F]+)\b/);
    return code ? String.fromCodePoint(parseInt(code[1], 16)) : " ";
  }

  // The parts of a row of symbols, with whatever \left and \right enclose opened up.
  function symbolsOf(parent) {
    return [...parent.children].flatMap((node) => {
      if (is(node, "tstrut")) return [];
      if (!is(node, "mrow") || node.querySelector("mjx-mtable")) return [node];
      const space = node.getAttribute("space");
      if (space) node.firstElementChild?.setAttribute("space", space);
      return symbolsOf(node);
    });
  }

  // Each line is a list of clauses. In an aligned table, every two cells make one clause.
  function linesOf(cells) {
    const symbols = cells.map(symbolsOf);
    const [first, ...others] = symbols.flat();
    if (is(first, "mtable") && others.length === 0) {
      const rows = [...first.querySelector("mjx-itable").children];
      return rows.flatMap((row) => linesOf([...row.children]));
    }
    const clauses = [];
    symbols.forEach((cell, column) => {
      if (column % 2 === 0) clauses.push([]);
      cell.forEach((node) => (isGap(node) ? clauses.push([]) : clauses.at(-1).push(node)));
    });
    return [clauses.filter((clause) => clause.length)];
  }

  function cutBefore(nodes, signs, { insideBrackets = false } = {}) {
    const runs = [[]];
    const open = [];
    for (const node of nodes) {
      const sign = signOf(node);
      const isFree = insideBrackets || open.length === 0;
      if (isFree && signs.includes(sign) && node.hasAttribute("space") && runs.at(-1).some(hasInk)) {
        if (RELATIONS.includes(sign) || node.getAttribute("space") === "3") runs.push([]);
      }
      if (CLOSING.includes(sign) || (BARS.includes(sign) && open.at(-1) === sign)) open.pop();
      else if ((OPENING + BARS).includes(sign)) open.push(sign);
      runs.at(-1).push(node);
    }
    return runs;
  }

  const hasInk = (node) => node.childElementCount > 0;

  function piece(kind, children) {
    const element = document.createElement("span");
    element.className = `lb-${kind}`;
    element.append(...children);
    return element;
  }

  const run = (nodes) => piece("run", nodes);
  const term = (nodes) => piece("part", cutBefore(nodes, OPERATORS, { insideBrackets: true }).map(run));
  const side = (nodes) => piece("part", cutBefore(nodes, "+−").map(term));
  const clause = (nodes) => piece("part", cutBefore(nodes, RELATIONS).map(side));

  function brokenCopy(formula) {
    const copy = formula.cloneNode(true);
    copy.replaceChildren(...linesOf([copy]).map((line) => piece("line", line.map(clause))));
    return copy;
  }

  window.linbook.brokenFormula = brokenCopy; // slides decide for themselves when to break one

  const formulas = new Map();

  function measure(block) {
    const whole = block.querySelector("mjx-math");
    const number = block.querySelector(".eqno");
    return { whole, width: whole.scrollWidth + (number ? number.offsetWidth + 16 : 4) };
  }

  // All reading comes before all writing, so that the page is laid out twice, not once a formula.
  function fit(entries) {
    const blocks = entries.map(({ target }) => target).filter((block) => block.clientWidth > 0);
    blocks.filter((block) => !formulas.has(block)).forEach((block) => formulas.set(block, measure(block)));
    const isTooWide = blocks.map((block) => formulas.get(block).width > block.clientWidth);
    blocks.forEach((block, i) => {
      const formula = formulas.get(block);
      if (block.classList.contains("lb-broken") === isTooWide[i]) return;
      block.classList.toggle("lb-broken");
      formula.broken ??= brokenCopy(formula.whole);
      block.querySelector("mjx-math").replaceWith(isTooWide[i] ? formula.broken : formula.whole);
    });
    // What still scrolls gets a shadow at its edge, and the keyboard must be able to reach it.
    const boxes = blocks.map((block) => block.querySelector("mjx-container"));
    const scrolls = boxes.map((box) => box.scrollWidth > box.clientWidth);
    boxes.forEach((box, i) => (scrolls[i] ? (box.tabIndex = 0) : box.removeAttribute("tabindex")));
  }

  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    // Resizing a block from within its own observer would be reported as an error.
    const watcher = new ResizeObserver((entries) => requestAnimationFrame(() => fit(entries)));
    document.querySelectorAll("div.math:has(mjx-math)").forEach((block) => watcher.observe(block));
  });
})();
