// A workbench's buttons, and the reader's code. The editor is fetched when a workbench comes near
// the screen, and Python at the first Run. This is no module, since file:// would refuse one.
(() => {
  "use strict";
  const { dataset } = document.currentScript;
  const words = JSON.parse(dataset.words);
  const runtime = JSON.parse(dataset.runtime);
  const { progress } = window.linbook;
  let python;
  let current; // the page's one run: {stop, finished}

  // A browser remembers that an import failed, so the next try needs another address.
  let failures = 0;
  const load = (path) =>
    import(`./${path}?v=${runtime.version}-${failures}`).catch((error) => {
      failures += 1;
      throw error;
    });

  class Workbench {
    constructor(root) {
      this.root = root;
      this.blank = this.part("code pre").textContent.trimEnd();
      this.badge = Object.assign(document.createElement("span"), { className: "wb-badge" });
      this.part("buttons").append(this.badge);
      this.resetWord = this.part("reset").textContent;
      this.adopt(progress.get("workbench", root.id));
      progress.subscribe(({ kind, id, record, isLocal }) => {
        if (kind === "workbench" && id === root.id && !isLocal) this.adopt(record);
      });

      this.part("note").textContent = words.keys;
      this.part("note").classList.add("wb-keys");
      this.part("run").disabled = false;
      this.part("run").addEventListener("click", () => this.run());
      this.part("stop").addEventListener("click", () => current?.stop.abort());
      this.part("reset").addEventListener("click", () => this.reset());
      root.addEventListener("focusin", () => this.openEditor());
      const nearby = new IntersectionObserver((sightings) => {
        if (sightings.some(({ isIntersecting }) => isIntersecting)) this.openEditor();
      }, { rootMargin: "400px" });
      nearby.observe(root);
    }

    part(name) {
      return this.root.querySelector(`.wb-${name}`);
    }

    adopt(record) {
      this.record = record ?? { code: this.blank, passed: false };
      this.show();
    }

    keep(changes) {
      this.record = { ...this.record, ...changes };
      progress.set("workbench", this.root.id, this.record);
      this.show();
    }

    get canUndoReset() {
      return this.record.code === this.blank && typeof this.record.discarded === "string";
    }

    show() {
      const { code, passed } = this.record;
      const listing = this.part("code pre");
      if (listing && listing.textContent.trimEnd() !== code) listing.textContent = code;
      this.editor?.show(code);
      this.badge.textContent = passed ? words.passed : "";
      this.part("reset").textContent = this.canUndoReset ? words.undo_reset : this.resetWord;
      this.part("reset").disabled = code === this.blank && !this.canUndoReset;
    }

    // What Reset takes away is kept with the record, so that undoing it outlasts a reload.
    reset() {
      const { code, discarded } = this.record;
      if (this.canUndoReset) this.keep({ code: discarded, discarded: undefined });
      else this.keep({ code: this.blank, discarded: code });
    }

    openEditor() {
      this.opening ??= load(`${runtime.folder}editor.js`).then(
        ({ createEditor }) => {
          const hadFocus = this.part("code").contains(document.activeElement);
          this.part("code").replaceChildren();
          this.part("note").textContent = words.keys;
          this.part("note").classList.add("wb-keys");
          this.part("note").id = `${this.root.id}-keys`;
          this.editor = createEditor(this.part("code"), this.record.code, {
            attributes: { "aria-label": words.editor, "aria-describedby": this.part("note").id },
            phrases: { "Selection deleted": words.selection_deleted, "Control character": words.control_character },
            onEdit: (code) => this.keep({ code }),
            onRun: () => this.run(),
          });
          if (hadFocus) this.editor.focus();
        },
        () => {
          this.opening = undefined;
          this.part("note").textContent = words.no_editor;
          this.part("note").classList.remove("wb-keys");
        },
      );
    }

    // A run ends the one before it, which may be an endless loop far up the page.
    run() {
      if (this.isRunning) return;
      const [before, stop] = [current, new AbortController()];
      before?.stop.abort();
      this.setRunning(true);
      this.openEditor();
      const finished = Promise.resolve(before?.finished)
        .then(() => this.check(stop))
        .finally(() => this.setRunning(false));
      current = { stop, finished };
    }

    setRunning(isRunning) {
      this.isRunning = isRunning;
      if (document.activeElement === this.part("stop")) this.part("run").focus();
      this.part("run").setAttribute("aria-disabled", isRunning); // so that it keeps the focus
      this.part("stop").disabled = !isRunning;
    }

    async check(stop) {
      const { signal } = stop;
      let stage;
      try {
        const [{ Python }, { Results }] = await Promise.all(["python.js", "results.js"].map(load));
        python ??= new Python(runtime);
        const results = (this.results ??= new Results(this.root, words));
        results.clear();
        const report = await python.run(this.root.dataset.exercise, this.record.code, {
          signal,
          onProgress: (value, max) => signal.aborted || results.progress(value, max),
          onStage: (name) => results.say("busy", words[(stage = name)]),
          onPrint: (text) => results.print(text),
        });
        results.report(report);
        if (report.passed) this.keep({ passed: true });
      } catch (error) {
        const failure = stage === "running" ? words.crashed : words.not_loaded;
        const sentence = signal.aborted ? words.stopped : failure.replace("{error}", () => error.message);
        stop.abort(); // the other downloads
        if (this.results) this.results.say("stopped", sentence);
        else this.part("status").textContent = sentence;
      }
    }
  }

  const obstacle = location.protocol === "file:" ? words.from_file : !runtime && words.no_runtime;
  for (const root of document.querySelectorAll(".workbench")) {
    if (obstacle) root.querySelector(".wb-note").textContent = obstacle;
    else new Workbench(root);
  }
})();
