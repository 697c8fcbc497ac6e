// Search in a translated edition. Its sections are the English ones, so the English index still answers
// for English words and the glossary's terms. The edition's own words are looked for in its own text.
(() => {
  "use strict";
  const { search, element } = window.linbook;
  const FIELDS = { title: 2.5, symptom: 2.5, context: 0.6, unquoted: 0.3 }; // the prose counts 1 at most
  const LEAST_COVERED = 0.5; // of the query's weight, for a section to be a hit
  const OF_ENGLISH = 0.4; // the weight of the English ranking, for a query that is not in English
  const [BEFORE, EXCERPT] = [25, 110]; // characters
  const HAN = /\p{Script=Han}/u;
  const folded = (text) => text.normalize("NFKC").toLowerCase();

  // Chinese has no spaces, and dictionaries cut technical words badly, so take each pair of characters.
  function piecesOf(text) {
    const runs = folded(text).replace(search.CHINESE_FILLERS, " ").match(/\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu) ?? [];
    const pairs = (run) => [...run].slice(1).map((_, i) => run.slice(i, i + 2));
    return [...new Set(runs.flatMap((run) => (HAN.test(run) && run.length > 2 ? pairs(run) : [run])))].filter((piece) => !search.fillers.has(piece));
  }

  // Pieces hold only letters and digits. One that is not Chinese must begin a word.
  const patternOf = (piece) => (HAN.test(piece) ? piece : `(?<![a-z0-9])${piece}`);

  // The stretch of the prose that has the most pieces, with them marked, as Pagefind would give it.
  function excerptOf(prose, pieces) {
    const finds = pieces.flatMap((piece) => [...prose.matchAll(new RegExp(patternOf(piece), "gi"))].map(({ index }) => ({ piece, index })));
    const variety = (from) => new Set(finds.filter(({ index }) => index >= from && index < from + EXCERPT - BEFORE).map(({ piece }) => piece)).size;
    const [best = 0] = finds.map(({ index }) => index).sort((a, b) => variety(b) - variety(a) || a - b);
    const start = Math.max(0, best - BEFORE);
    const isMarked = (at) => finds.some(({ piece, index }) => index <= at && at < index + piece.length);
    const runs = [];
    prose.slice(start, start + EXCERPT).split("").forEach((character, i) => {
      if (runs.at(-1)?.isMarked === isMarked(start + i)) runs.at(-1).text += character;
      else runs.push({ isMarked: isMarked(start + i), text: character });
    });
    return element("p", {}, ...runs.map((run) => (run.isMarked ? element("mark", {}, run.text) : run.text))).innerHTML;
  }

  function scores(sections, pieces) {
    const meanLength = sections.reduce((sum, { lower }) => sum + lower.prose.length, 0) / sections.length;
    const totals = sections.map(() => ({ score: 0, covered: 0, inTitle: 0 }));
    let whole = 0;
    for (const piece of pieces) {
      const pattern = new RegExp(patternOf(piece), "g");
      const count = (text) => text.match(pattern)?.length ?? 0;
      const credits = sections.map(({ lower }) => {
        const times = count(lower.prose);
        const ofProse = times / (times + 0.6 + (0.6 * lower.prose.length) / meanLength); // as in BM25
        return Object.entries(FIELDS).reduce((sum, [name, weight]) => sum + weight * Math.min(1, count(lower[name])), ofProse);
      });
      const having = credits.filter(Boolean).length;
      // A pair that straddles two words may be nowhere, which says little against a section.
      const rarity = having ? Math.log(1 + sections.length / having) : 1;
      whole += rarity;
      credits.forEach((credit, i) => {
        totals[i].score += rarity * credit;
        totals[i].covered += rarity * (credit > 0);
        totals[i].inTitle += piece.length * Math.min(1, count(sections[i].lower.title));
      });
    }
    return totals.map(({ score, covered, inTitle }, i) => {
      const ofTitle = Math.min(1, inTitle / sections[i].title.length); // a title that says little else is best
      return covered > LEAST_COVERED * whole ? (score / whole) * (covered / whole) * (1 + 0.5 * ofTitle) * search.ROLES[sections[i].role] : 0;
    });
  }

  search.inTranslation = (texts, book, findInEnglish) => {
    const sections = texts.sections.map((section) => {
      const fields = { ...section, context: `${section.page} ${section.within}` };
      return { ...section, lower: Object.fromEntries(["prose", ...Object.keys(FIELDS)].map((name) => [name, folded(fields[name])])) };
    });

    return async (query, text) => {
      const english = await findInEnglish(query);
      const places = new Map(english.hits.map(({ address }, place) => [address, place]));
      const pieces = piecesOf(text.slice(0, 200));
      const own = scores(sections, pieces);
      const best = Math.max(...own);
      const isEnglish = !query.absent.length && !HAN.test(text);
      const [ofOwn, ofEnglish] = isEnglish ? [0.01, 1] : [1, OF_ENGLISH];
      const merit = ({ address }, i) => (best && (ofOwn * own[i]) / best) + (places.has(address) ? ofEnglish / (1 + places.get(address) / 2) : 0);
      const term = query.absent.length && best ? undefined : query.term; // 岭迹 is not the term 迹
      const teaches = ({ address }) => address === term?.address;
      const marked = [...new Set([...pieces, ...piecesOf(term?.chinese[0] ?? "")])];
      const hits = sections
        .map((section, i) => ({ ...section, merit: merit(section, i), isFound: own[i] > 0 }))
        .filter((hit) => hit.isFound || teaches(hit) || (hit.merit && (isEnglish || !best)))
        .sort((a, b) => teaches(b) - teaches(a) || b.merit - a.merit)
        .map((hit) => ({ ...hit, data: async () => ({ meta: hit, content: hit.prose, excerpt: excerptOf(hit.prose, marked) }) }));
      const entry = texts.entries[book.terms.indexOf(term)];
      return { hits, term, entry, isPartial: english.isPartial && !best, isAsTyped: !isEnglish && best > 0 };
    };
  };
})();
