// The index's files. From file:// a page cannot fetch, so each one is a script that delivers its bytes.
(() => {
  "use strict";
  const { search } = window.linbook;
  const FOLDER = "_static/search-index/";
  const { english } = document.querySelector(".lb-search").dataset; // the way from here to that edition

  const fetcher = (folder) => (address) =>
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = folder + address.replace(/^\/?([^?]*)/, "$1.js");
      script.deliver = (base64) => resolve(new Response(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))));
      script.onload = script.onerror = (event) => {
        script.remove();
        if (event.type === "load") return;
        search.isIncomplete = true; // Pagefind would go on without the file, and find too little
        reject(new Error(`${script.src} could not be loaded`));
      };
      document.head.append(script);
    });
  search.fetchFile = fetcher(english + FOLDER);

  // The module runs unchanged, except that the name `fetch` in it means the function above.
  async function importFile(name) {
    const source = ["const fetch = window.linbook.search.fetchFile;\n", await (await search.fetchFile(name)).text()];
    return import(URL.createObjectURL(new Blob(source, { type: "text/javascript" })));
  }

  const unzipped = ({ body }) => new Response(body.pipeThrough(new DecompressionStream("gzip"))).json();

  search.load = async () => {
    const [library, { Stemmer }, book, texts] = await Promise.all([
      importFile("pagefind.js"),
      importFile("stemmer.js"),
      // A cached copy could be from an earlier build than the index.
      search.fetchFile(`book.json.gz?ts=${Date.now()}`).then(unzipped),
      english && fetcher(FOLDER)(`texts.json.gz?ts=${Date.now()}`).then(unzipped),
    ]);
    const stemmer = new Stemmer();
    const stems = new Map(book.words.map((word) => [word, stemmer.stemWord(word)]));
    const pagefind = library.createInstance({ basePath: "/", noWorker: true, excerptLength: 32, ranking: search.RANKING });
    return { pagefind, book, texts, stem: (word) => stems.get(word) ?? stemmer.stemWord(word) };
  };
})();
