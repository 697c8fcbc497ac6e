// Asks Pagefind, and puts its hits in order.
(() => {
  "use strict";
  const { search } = window.linbook;
  search.ROLES = { opens: 1.2, teaches: 1, supports: 0.6 };
  const HEADING = 2; // the weight of a heading that matches; Pagefind's best score counts 1
  const PARTIAL = 0.4; // the weight of Pagefind's score when a word is missing
  const ENOUGH_HITS = 5;
  search.RANKING = {
    pageLength: 0.5,
    metaWeights: { title: 2, symptom: 3, terms: 2, within: 1, page: 1, unquoted: 0.3 },
  };

  search.finder = async (pagefind, book, stem) => {
    const { results } = await pagefind.search(null, { sort: { number: "asc" } });
    const sections = results.map((hit, number) => ({ ...hit, ...book.sections[number], number }));
    const byId = new Map(sections.map((section) => [section.id, section]));
    const matchHeadings = search.headingMatcher(book, stem);

    async function ask(wordings, weight) {
      const texts = new Set(wordings.map((words) => words.join(" ")));
      const answers = await Promise.all([...texts].map((text) => pagefind.search(text)));
      return answers.flatMap(({ results }) =>
        results.map((hit) => ({ ...byId.get(hit.id), ...hit, score: (weight * hit.score) / results[0].score })),
      );
    }

    return async ({ words, ownWords, term }) => {
      if (!words.length) return { hits: [] };
      const wordings = [words, ownWords];
      const hits = await ask(wordings, 1);
      const isPartial = !hits.length && !term;
      if (isPartial || (hits.length < ENOUGH_HITS && words.length > 2 && !term)) {
        const withoutOne = wordings.flatMap((all) => all.map((_, left) => all.filter((_, i) => i !== left)));
        hits.push(...(await ask(withoutOne, PARTIAL)));
      }
      if (!hits.length && !term) hits.push(...(await ask(words.map((word) => [word]), PARTIAL)));

      const fits = matchHeadings(wordings);
      const teaches = ({ address }) => address === term?.address;
      const named = sections.filter((section) => teaches(section) || fits[section.number] > 0.5);
      hits.push(...named.map((section) => ({ ...section, score: 0 })));
      const merit = (hit) => (hit.score + HEADING * fits[hit.number]) * search.ROLES[hit.role];
      hits.sort((a, b) => teaches(b) - teaches(a) || merit(b) - merit(a) || a.number - b.number);
      const seen = new Set();
      return { hits: hits.filter(({ id }) => !seen.has(id) && seen.add(id)), isPartial, term };
    };
  };
})();
