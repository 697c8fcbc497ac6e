// Judges an answer against a question's reasons, each {key, isRight, value, tolerance}.
// The result is {isRight, reasons: those to show, remark}, or only a remark if nothing can be marked.
(() => {
  "use strict";
  const { readNumber, questionWords: words } = window.linbook;
  const ROUNDING = 1e-9; // so that a number at the very edge of the tolerance is inside it

  function markChoices(reasons, keys) {
    const chosen = reasons.filter(({ key }) => keys.includes(key));
    if (!keys.length || chosen.length < keys.length) return { remark: words("unchosen") };
    const wrong = chosen.filter(({ isRight }) => !isRight);
    const right = reasons.filter(({ isRight }) => isRight);
    const isIncomplete = right.some((reason) => !chosen.includes(reason));
    if (!wrong.length && !isIncomplete) return { isRight: true, reasons: right };
    return { isRight: false, reasons: wrong, remark: isIncomplete && right.length > 1 ? words("incomplete") : "" };
  }

  function markNumber(reasons, typed, unit) {
    if (!typed.trim()) return { remark: words("untyped") };
    const [number, ...otherwise] = readNumber(typed, unit);
    if (number === undefined) return { remark: words("unreadable") };
    const near = (x) =>
      reasons.find(({ value, tolerance }) => Math.abs(x - value) <= tolerance + ROUNDING * (Math.abs(value) + tolerance));
    const shown = (x) => `${Number((unit ? 100 * x : x).toPrecision(7))}${unit}`.replace("-", "−");

    const reason = near(number);
    const rival = otherwise.find((x) => near(x)?.isRight);
    if (!reason?.isRight && rival !== undefined) return { remark: words("ambiguous", { one: shown(number), other: shown(rival) }) };
    const isPlain = /^\s*[-−]?\d*\.?\d+\s*$/.test(typed);
    const remark = isPlain ? "" : words("read_as", { number: shown(number) });
    return { isRight: reason?.isRight ?? false, reasons: reason ? [reason] : [], remark };
  }

  window.linbook.mark = (reasons, answer, unit) =>
    Array.isArray(answer) ? markChoices(reasons, answer) : markNumber(reasons, answer, unit);
})();
