// Brings each question to life: takes an answer, shows the verdict, and keeps the record.
(() => {
  "use strict";
  const { progress, mark, element, questionWords: words } = window.linbook;

  // Before MathJax has started there is nothing to ask: its first pass will find the formulas.
  const typeset = (node) => window.MathJax?.startup?.promise.then(() => window.MathJax.typesetPromise([node]));

  // The feedback leaves the page, so that its maths is typeset only if it is shown.
  function takeReasons(holder) {
    const nodes = [...holder.querySelectorAll(".lb-reason")];
    holder.replaceChildren();
    return nodes.map((node) => {
      const { key, name, right, value, tolerance } = node.dataset;
      return { node, key, name, isRight: right === "true", value: Number(value), tolerance: Number(tolerance) };
    });
  }

  function say(place, tone, sentences, reasons = []) {
    const [first, ...rest] = sentences.filter(Boolean);
    place.dataset.tone = tone;
    place.replaceChildren(...reasons.map(({ node }) => node.cloneNode(true)));
    const gap = words.between("sentences");
    if (first) place.prepend(element("p", {}, element("strong", {}, first), ...rest.map((text) => gap + text)));
    if (place.querySelector(".math")) typeset(place);
  }

  // An answer is the text of a number, or a list of the choices' keys.
  function fieldsOf(form) {
    const inputs = [...form.querySelectorAll("input")];
    const field = form.dataset.kind === "number" ? inputs[0] : null;
    // The Enter that ends an input method's composition must not submit. Safari marks it only by 229.
    field?.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
    });
    return {
      unit: field?.dataset.unit,
      read: () => field?.value ?? inputs.filter((input) => input.checked).map((input) => input.value),
      // A stored answer of the other sort is from an edition in which the question was different.
      write(answer) {
        if (field) field.value = typeof answer === "string" ? answer : "";
        else for (const input of inputs) input.checked = Array.isArray(answer) && answer.includes(input.value);
      },
    };
  }

  function follow(id, show) {
    const record = progress.get("question", id);
    if (record) show(record);
    progress.subscribe((change) => {
      if (change.kind === "question" && change.id === id && !change.isLocal) show(change.record);
    });
  }

  // With `onFirstTry`, it is asked afresh: it starts blank, and a right first try ends its being missed.
  function ask(box, id, onFirstTry) {
    const form = box.querySelector("form"), status = box.querySelector(".lb-verdict");
    const reveal = box.querySelector(".lb-reveal"), holder = box.querySelector(".lb-answer");
    const fields = fieldsOf(form), reasons = takeReasons(holder);
    holder.remove();
    let record;

    function keep(state) {
      if (record?.state === "right") return; // trying the other answers afterwards is not a mistake
      if (!record) onFirstTry?.(state === "right");
      record = { answer: fields.read(), state, missed: state !== "right" || Boolean(record?.missed) };
      if (state === "right") reveal.textContent = words("explain");
      progress.set("question", id, record);
    }

    function judge() {
      const result = mark(reasons, fields.read(), fields.unit);
      const state = result.reasons && (result.isRight ? "right" : "wrong");
      say(status, state ?? "", [state && words(state), result.remark], result.reasons);
      return state;
    }

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const state = judge();
      if (state) keep(state);
    });
    form.addEventListener("input", () => say(status, "", []));
    reveal.addEventListener("click", () => {
      say(status, "", [record?.state !== "right" && words("revealed")], reasons);
      keep("revealed");
    });
    if (!onFirstTry) {
      follow(id, (stored) => {
        record = stored;
        fields.write(record?.answer);
        reveal.textContent = words(record?.state === "right" ? "explain" : "reveal");
        if (record?.state === "revealed") say(status, "", [words("revealed")], reasons);
        else if (!record || !judge()) say(status, "", []);
      });
    }
  }

  // Without a guess, the first press only asks for one. A second opens the fold anyway.
  function askBeforeUnfolding(fold, id, hasGuessed) {
    const link = element("a", { href: `#${id}` }, words("guess_first"));
    const reminder = element("p", { className: "lb-reminder", role: "status" });
    fold.after(reminder);
    fold.querySelector("summary").addEventListener("click", (event) => {
      if (fold.open || hasGuessed() || reminder.hasChildNodes()) return reminder.replaceChildren();
      event.preventDefault();
      return reminder.append(link, words.between("sentences"), words("open_anyway"));
    });
  }

  // The box only records the guess. The verdict waits in the fold that follows the figure.
  function takeGuess(box, id) {
    const form = box.querySelector("form"), status = box.querySelector(".lb-verdict");
    const verdict = document.querySelector(`.lb-answer[data-question="${id}"]`), fold = verdict.closest("details");
    const fields = fieldsOf(form), reasons = takeReasons(verdict);
    verdict.className = "lb-verdict";
    for (const input of form.querySelectorAll(".lb-choice input")) {
      // The choices are out of sight by then, so a letter alone would not do.
      const [, ...parts] = input.parentElement.cloneNode(true).childNodes;
      reasons.find(({ key }) => key === input.value).node.prepend(element("p", { className: "lb-quoted" }, ...parts));
    }
    let guess;

    function showVerdict() {
      if (!guess || !fold.open) return say(verdict, "", []);
      const { answer, isRight } = guess;
      const names = reasons.filter(({ key }) => answer.includes(key)).map(({ name }) => name);
      const said = Array.isArray(answer) ? names.sort().join(words.between("items")) : answer.trim();
      const shown = new Set([...guess.reasons, ...reasons.filter((reason) => reason.isRight)]);
      const sentence = words(isRight ? "guessed_right" : "guessed_wrong", { guess: said });
      return say(verdict, isRight ? "right" : "", [sentence], [...shown]);
    }

    // Only the likeliest reading is judged: asking which was meant would give the answer away.
    function note() {
      const answer = fields.read();
      const isMarked = mark(reasons.map((reason) => ({ ...reason, isRight: false })), answer, fields.unit);
      if (!isMarked.reasons) return say(status, "", [isMarked.remark]);
      guess = { answer, isRight: false, reasons: [], ...mark(reasons, answer, fields.unit) };
      say(status, "", [words("guessed", { fold: fold.querySelector("summary").textContent }), isMarked.remark]);
      showVerdict();
      return answer;
    }

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const answer = note();
      if (answer) progress.set("question", id, { answer, state: "guessed", missed: false });
    });
    form.addEventListener("input", () => say(status, "", []));
    fold.addEventListener("toggle", showVerdict);
    askBeforeUnfolding(fold, id, () => guess);
    follow(id, (record) => {
      guess = undefined;
      fields.write(record?.answer);
      if (!record || !note()) [status, verdict].forEach((place) => say(place, "", []));
    });
  }

  function start(box, id, onFirstTry) {
    if (box.classList.contains("predict")) takeGuess(box, id);
    else ask(box, id, onFirstTry);
    box.querySelectorAll("button").forEach((button) => (button.disabled = false));
    box.dataset.ready = "";
  }

  document.querySelectorAll(".question").forEach((box) => start(box, box.id));
  window.linbook.questions = { start, typeset };
})();
