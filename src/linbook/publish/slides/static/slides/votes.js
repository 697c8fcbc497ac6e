// A question on a slide: the next key shows its answer, and the slide makes room for the verdict.
(() => {
  "use strict";
  const { slides, element } = window.linbook;

  function markChoices(question) {
    const reasons = [...question.querySelectorAll(".lb-verdict .lb-reason")];
    for (const input of question.querySelectorAll(".lb-choice input")) {
      const reason = reasons.find(({ dataset }) => dataset.key === input.value);
      input.parentElement.dataset.right = reason?.dataset.right ?? "";
    }
  }

  for (const question of document.querySelectorAll(".lb-body .question")) {
    const slide = question.closest(".lb-slide");
    // MathJax changes the verdict again when it has set the feedback's formulas.
    new MutationObserver(() => {
      markChoices(question);
      slides.fit(slide);
    }).observe(question.querySelector(".lb-verdict"), { childList: true, subtree: true });
    // A prediction is settled by the figure that follows it, so only its button gives it away.
    if (!question.matches(".lb-vote")) question.append(element("span", { className: "fragment lb-answer-step" }));
  }

  const questionOf = ({ fragment }) => fragment.matches(".lb-answer-step") && fragment.closest(".question");
  const deck = document.querySelector(".reveal");
  deck.addEventListener("fragmentshown", (event) => {
    if (questionOf(event)) questionOf(event).querySelector(".lb-reveal").click();
  });
  deck.addEventListener("fragmenthidden", (event) => {
    if (questionOf(event)) questionOf(event).querySelector("form").dispatchEvent(new Event("input"));
  });
})();
