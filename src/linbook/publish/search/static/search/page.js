// The search page: its box, its status line and its list of hits.
(() => {
  "use strict";
  const { search, element } = window.linbook;
  const words = JSON.parse(document.querySelector(".lb-search").dataset.words);
  const say = (key, fields) => words[key].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
  const HITS_AT_ONCE = 10;
  const form = document.querySelector(".lb-search form");
  const box = form.elements.q;
  const [status, meaning, results, more, help] = ["status", "meaning", "results", "more", "help"].map((name) =>
    document.getElementById(`search-${name}`),
  );
  let engine, typingPause;
  let latest = 0;

  // Of Pagefind's HTML, only the text and the marks are kept.
  function excerptOf({ excerpt, content }) {
    const { body } = new DOMParser().parseFromString(excerpt, "text/html");
    const parts = [...body.childNodes].map((node) => (node.nodeName === "MARK" ? element("mark", {}, node.textContent) : node.textContent));
    const text = body.textContent;
    return element("p", {}, content.startsWith(text) ? "" : "… ", ...parts, content.endsWith(text) ? "" : " …");
  }

  async function itemOf(hit) {
    const section = await hit.data();
    const { title, within, page } = section.meta;
    const place = title === page ? [] : [element("p", { className: "lb-place" }, within ? `${page} › ${within}` : page)];
    const excerpt = section.content.replace(/\.$/, "") === title ? [] : [excerptOf(section)];
    return element("li", {}, element("a", { href: hit.address }, title), ...place, ...excerpt);
  }

  async function start() {
    const { pagefind, book, texts, stem } = await search.load();
    const find = await search.finder(pagefind, book, stem);
    return { read: search.queryReader(book, stem), find: texts ? search.inTranslation(texts, book, find) : find };
  }

  async function answer(text) {
    const { read, find } = await (engine ??= start());
    const query = read(text);
    const { hits, isPartial, isAsTyped, term, entry } = await find(query, text);
    const items = await Promise.all(hits.slice(0, HITS_AT_ONCE).map(itemOf));
    if (search.isIncomplete) throw new Error("A part of the index is missing");
    const notes = [
      say(hits.length === 1 ? "found_one" : "found", { count: hits.length, query: text }),
      !isAsTyped && query.isRespelt && say("read_as", { words: query.words.join(" ") }),
      !isAsTyped && query.absent.length && say("absent", { words: query.absent.join(", ") }),
      isPartial && words.partial,
    ];
    const message = hits.length ? notes.filter(Boolean).join(" ") : say("none", { query: text });
    return { hits, items, term, entry, message };
  }

  function show({ hits = [], items = [], term, entry, message = "" }) {
    const list = element("ol", { className: "search" }, ...items);
    status.textContent = message;
    results.replaceChildren(...(items.length ? [list] : []));
    help.hidden = items.length > 0;
    meaning.hidden = !term;
    if (entry) {
      meaning.replaceChildren(element("b", { lang: "en" }, term.names[0]), ` ${entry}`);
    } else if (term) {
      const chinese = element("span", { lang: "zh-CN" }, term.chinese.join("、"));
      meaning.replaceChildren(element("b", {}, term.names[0]), " (", chinese, `). ${term.meaning}`);
    }
    more.hidden = items.length === hits.length;
    more.onclick = async () => {
      more.hidden = true;
      const next = hits.slice(list.children.length, list.children.length + HITS_AT_ONCE);
      const added = await Promise.all(next.map(itemOf)).catch(() => void (status.textContent = words.failed));
      if (!added || !list.isConnected) return;
      list.append(...added);
      added[0].querySelector("a").focus();
      more.hidden = list.children.length === hits.length;
    };
  }

  async function run() {
    clearTimeout(typingPause);
    const text = box.value.trim();
    const turn = ++latest;
    history.replaceState(null, "", text ? `?${new URLSearchParams({ q: text })}` : location.pathname);
    results.setAttribute("aria-busy", "true");
    if (text && !engine) status.textContent = words.searching;
    const outcome = text ? await answer(text).catch((error) => (console.warn(error), { message: words.failed })) : {};
    if (turn !== latest) return;
    show(outcome);
    results.setAttribute("aria-busy", "false");
  }

  // While an input method composes Chinese, the box holds pinyin.
  function runAfterPause(event) {
    clearTimeout(typingPause);
    if (!event.isComposing) typingPause = setTimeout(run, 350);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  box.addEventListener("input", runAfterPause);
  box.addEventListener("compositionend", runAfterPause);
  box.value ||= new URLSearchParams(location.search).get("q") ?? "";
  if (!box.value) box.focus(); // with a query, a phone's keyboard would cover the hits
  run();
})();
