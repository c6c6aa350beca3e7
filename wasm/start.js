// Runs before Emscripten's own start-up code, on Node's thread and in each worker.
/* global Module, PThread, exit, process, setImmediate */

// Node ignores SIGPIPE, but a signal whose last listener is removed gets the system's default: it ends the process.
function restoreSigpipe() {
  process.on('SIGPIPE', () => {}).removeAllListeners('SIGPIPE');
}

// A worker takes a tenth of a small bake's time to start, so main stays on Node's thread where it can. That thread
// then never returns to its event loop, which serves the file calls of other threads and lets them start more. Only
// the atlases of a project need those.
Module['onRuntimeInitialized'] = () => {
  restoreSigpipe();
  if (process.argv[2] === 'build') return;
  Module['_emscripten_proxy_main'] = (count, values) => {
    const status = Module['_main'](count, values);
    // Between two immediates lies one whole turn of the event loop, which hears a signal that was put off.
    setImmediate(setImmediate, () => {
      restoreSigpipe();
      exit(status, true);
    });
  };
  // Emscripten would await a new worker's answer before giving it work. Its messages are handled in order anyway.
  const load = PThread.loadWasmModuleToWorker;
  PThread.loadWasmModuleToWorker = (worker, done) => {
    load(worker, done);
    worker.loaded = true;
  };
};
