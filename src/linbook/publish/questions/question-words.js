// Fills in the words of `_words.py`. The build puts its edition's templates before this script.
(() => {
  "use strict";
  const { questionTemplates: templates } = window.linbook;

  // A template with a `count` may have a singular, under its key with "_one".
  function words(key, fields = {}) {
    const template = (fields.count === 1 && templates[`${key}_one`]) || templates[key];
    return template.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
  }

  words.between = (things) => words(`between_${things}`, { one: "", next: "" });
  window.linbook.questionWords = words;
})();
