// Runs before the module is compiled. V8's defaults suit a program that runs for minutes; a bake is over in a second.
/* global require, mmapAlloc: writable, _emscripten_builtin_memalign */
/* exported mmapAlloc */

if (require('worker_threads').isMainThread) {
  // Node's own modules come precompiled only for the flags that it started with, so they are loaded first.
  require('crypto');
  require('os');
  require('v8').setFlagsFromString(
    // Optimising a function often costs more than it saves, so only those that have run some tens of ms qualify.
    '--wasm-tiering-budget=300000000 --no-wasm-loop-unrolling --wasm-lazy-compilation --wasm-lazy-validation',
  );
}

// A mapped file is read over the whole block, so Emscripten's clearing of it, a byte at a time, is left out.
mmapAlloc = (size) => _emscripten_builtin_memalign(65536, size);
