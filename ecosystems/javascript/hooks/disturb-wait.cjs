// Holds a test before one of its lines. `waiting.py` has written a version of its file that awaits
// `whyredWait()` there, and whoever reads the file gets that version.
'use strict';
const fs = require('fs');
const { syncBuiltinESMExports } = require('module');
const { pathToFileURL } = require('url');
const { inEachContext, sleep, wrap } = require('./disturb-patching.cjs');

module.exports = function holdTest(file, seconds) {
  const version = process.env.WHYRED_HOOK_WAITING_FILE;
  if (!version) return;
  const names = [file, pathToFileURL(file).href];
  const redirect = (read, [name, ...rest]) => read(names.includes(name?.href ?? name) ? version : name, ...rest);
  for (const [owner, name] of [[fs, 'readFileSync'], [fs, 'readFile'], [fs.promises, 'readFile']]) wrap(owner, name, redirect);
  syncBuiltinESMExports();
  let waited; // A line in a loop is held only once.
  inEachContext((global) => Object.defineProperty(global, 'whyredWait', { value: () => (waited ??= sleep(seconds * 1000)) }));
};
