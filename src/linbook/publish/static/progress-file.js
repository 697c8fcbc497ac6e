// The reader's progress as a file: saving it, and merging one into the store.
(() => {
  "use strict";
  const { progress, element, questionWords: words } = window.linbook;
  const SIGNATURE = "linbook-progress";
  const LIMIT_MB = 20; // above anything that a browser's store, of five million characters, can give

  function save() {
    const content = { file: SIGNATURE, format: progress.FORMAT, entries: progress.entries(), damaged: progress.damaged() };
    const href = URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)], { type: "application/json" }));
    element("a", { href, download: `${SIGNATURE}-${new Date().toLocaleDateString("sv")}.json` }).click();
  }

  // Either {entries} or {cause}. One bad record refuses the whole file.
  async function read(file) {
    if (file.size > LIMIT_MB * 1e6) return { cause: words("too_large", { megabytes: LIMIT_MB }) };
    let content;
    try {
      content = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
    } catch (error) {
      return { cause: error instanceof SyntaxError ? words("not_json", { detail: error.message }) : words("not_text") };
    }
    if (content?.file !== SIGNATURE || !Number.isInteger(content.format)) return { cause: words("foreign") };
    if (content.format > progress.FORMAT) return { cause: words("later_file", { format: content.format }) };
    if (content.format < 1 || !Array.isArray(content.entries)) return { cause: words("foreign") };
    const bad = content.entries.findIndex((entry) => !progress.isEntry(entry));
    return bad < 0 ? { entries: content.entries } : { cause: words("bad_record", { position: bad + 1 }) };
  }

  const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

  // The later answer counts. Code is never dropped: the earlier version is kept beside the later.
  function merged(here, { kind, id, at, record, others }) {
    const loaded = { kind, id, at, record, others };
    if (!here) return loaded;
    const [earlier, later] = at > here.at ? [here, loaded] : [loaded, here];
    if (kind !== "workbench") return later;
    const versions = new Set([...later.others, ...earlier.others, earlier.record.code]);
    versions.delete(later.record.code);
    const passed = here.record.passed || record.passed;
    const both = { ...later, record: { ...later.record, passed }, others: [...versions] };
    return isSame(both, later) ? later : { ...both, at: later.at + 1 }; // it supersedes them both
  }

  // Returns what to tell the reader.
  async function load(file) {
    const { entries, cause } = await read(file);
    if (cause) return words("refused", { name: file.name, cause });
    let changed = 0;
    for (const entry of entries) {
      const here = progress.entry(entry.kind, entry.id), both = merged(here, entry);
      if (isSame(both, here)) continue;
      progress.put(both);
      changed += 1;
    }
    return words("loaded", { name: file.name, changed, count: entries.length });
  }

  window.linbook.progressFile = { save, load };
})();
