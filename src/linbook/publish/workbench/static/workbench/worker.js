// Python, off the page's thread. The first message brings its files and words; each later
// one is a run.
const addressOf = (blob, type) => URL.createObjectURL(new Blob([blob], { type }));

async function start(files, words) {
  const load = (name) => import(addressOf(files[name], "text/javascript"));
  const { loadPyodide } = await load("pyodide.mjs");
  const pyodide = await loadPyodide({
    createPyodideModule: (await load("pyodide.asm.mjs")).default,
    // Pyodide adds the name of its WebAssembly to this, where it is only a fragment.
    indexURL: `${addressOf(files["pyodide.asm.wasm"], "application/wasm")}#`,
    stdLibURL: addressOf(files["python_stdlib.zip"], "application/zip"),
    lockFileContents: await files["pyodide-lock.json"].text(),
    jsglobals: {},
    stdin: () => null,
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["numpy.zip", "checker.zip"]) {
    pyodide.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir });
  }
  pyodide.pyimport("linbook._language").use(JSON.stringify(words));
  return pyodide.pyimport("linbook.workbench._running").run_packed;
}

let run;
self.onmessage = async ({ data: { files, words, exercise, code } }) => {
  try {
    if (files) run = await start(files, words);
    const print = (printed) => postMessage({ printed });
    postMessage({ result: files ? null : JSON.parse(run(exercise, code, print)) });
  } catch (error) {
    postMessage({ error: String(error.message ?? error).trim().split("\n").pop() });
  }
};
