// Downloads Python once, and keeps one worker for all of a page's workbenches.

// The files are gzipped under a name that no host takes for its own compression.
async function download({ folder, version, sizes }, onProgress, signal) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let received = 0;
  const fetchOne = async (name) => {
    const address = new URL(`${folder}${name}?v=${version}`, import.meta.url);
    const response = await fetch(address, { signal });
    if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        onProgress((received += chunk.length), total);
        stream.enqueue(chunk);
      },
    });
    const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return [name.replace(/\.gzip$/, ""), await new Response(bytes).blob()];
  };
  onProgress(0, total);
  return Object.fromEntries(await Promise.all(Object.keys(sizes).map(fetchOne)));
}

export class Python {
  #runtime;
  #files;
  #worker;

  constructor(runtime) {
    this.#runtime = runtime;
  }

  // Resolves to the checker's report. Aborting `signal` ends the run wherever it is.
  async run(exercise, code, { signal, onProgress, onStage, onPrint }) {
    signal.throwIfAborted();
    this.#files ??= await download(this.#runtime, onProgress, signal);
    if (!this.#worker) {
      onStage("starting");
      const address = new URL(`worker.js?v=${this.#runtime.version}`, import.meta.url);
      this.#worker = new Worker(address, { type: "module" });
      await this.#ask({ files: this.#files, words: this.#runtime.words }, signal);
    }
    onStage("running");
    return this.#ask({ exercise, code }, signal, onPrint);
  }

  #ask(message, signal, onPrint) {
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      const stop = () => fail(signal.reason);
      const fail = (error) => {
        signal.removeEventListener("abort", stop);
        worker.onmessage = worker.onerror = null;
        worker.terminate();
        this.#worker = undefined;
        reject(error);
      };
      if (signal.aborted) return stop();
      signal.addEventListener("abort", stop);
      worker.onerror = (event) => {
        event.preventDefault();
        fail(new Error(event.message ?? "worker.js"));
      };
      worker.onmessage = ({ data }) => {
        if ("printed" in data) return onPrint(data.printed);
        if ("error" in data) return fail(new Error(data.error));
        signal.removeEventListener("abort", stop);
        resolve(data.result);
      };
      worker.postMessage(message);
    });
  }
}
