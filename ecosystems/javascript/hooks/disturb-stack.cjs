// Tells from the stack who made a call: a line of the project, a library or the test runner.
'use strict';
const { findSourceMap } = require('module');
const path = require('path');
const { fileURLToPath } = require('url');

const DEEPEST = 40;
const RUNNER = /^node:internal\/(test_runner|modules)\/|\/node_modules\/(@vitest|vitest|vite|vite-node|@jest|jest-[\w-]+|mocha|@playwright|playwright(-core)?|tsx)\//;
const INSTALLED = /\/(node_modules|\.yarn)\/|\/\.pnp\./;
const TEST_FILE = /[._-](test|spec)s?\.[cm]?[jt]sx?$|\/(tests?|specs?|e2e|__tests__|__mocks__|test-?(utils|helpers))[/.]/i;
const PASSES_CALLS_ON = /\/node_modules\/(jsdom|happy-dom|@vitest\/spy|jest-mock)\//;
const PRINTED_PLACE = /(?:\(|at (?:async )?)((?:file:\/\/|\/|\w:[\\/]).*):(\d+):\d+\)?$/;

const { Error } = globalThis;
const asPath = (name) => (name.startsWith('file:') ? fileURLToPath(name) : name).replace(/\\/g, '/');

function callSites(limit) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_error, sites) => sites, stackTraceLimit: limit });
  const { stack } = new Error();
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Array.isArray(stack) ? stack : []; // It is text while another stack is being printed.
}

// A runner that compiles the project's files has also taught errors to name the lines of the source.
function inSource(site, file) {
  const [, printedFile, printedLine] = PRINTED_PLACE.exec(Error.prepareStackTrace?.(new Error(), [site])) ?? [];
  if (printedFile) return { file: asPath(printedFile), line: Number(printedLine) };
  const entry = findSourceMap(site.getFileName())?.findEntry(site.getLineNumber() - 1, site.getColumnNumber() - 1);
  return entry?.originalSource ? { file: asPath(entry.originalSource), line: entry.originalLine + 1 } : { file, line: site.getLineNumber() };
}

module.exports = class Stack {
  #places = new Map();

  constructor(root) {
    this.root = asPath(path.join(root, '/'));
  }

  // Returns the project's `frames` from the innermost on, with those that await it. There are none
  // where the runner made the call on the project's behalf, as it does to import a module.
  read(depth = DEEPEST) {
    const calls = callSites(depth)
      .map((site) => ({ site, file: asPath(site.getFileName() ?? '') }))
      .filter(({ file }) => file && path.dirname(file) !== asPath(__dirname) && !PASSES_CALLS_ON.test(file));
    const first = calls.findIndex(({ file }) => this.owns(file) || RUNNER.test(file));
    const own = first >= 0 && this.owns(calls[first].file) ? calls.filter(({ file }) => this.owns(file)) : [];
    return {
      frames: own.map(({ site, file }) => this.#place(site, file)),
      isDirect: first === 0 && own.length > 0,
      isRunners: first === 0 && !own.length,
      isNodes: first !== 0 && Boolean(calls[0]?.file.startsWith('node:')),
    };
  }

  owns(file) {
    return file.startsWith(this.root) && !INSTALLED.test(file.slice(this.root.length - 1));
  }

  #place(site, compiled) {
    const key = `${compiled}:${site.getLineNumber()}:${site.getColumnNumber()}`;
    if (!this.#places.has(key)) {
      const { file, line } = inSource(site, compiled);
      const own = this.owns(file) ? file : compiled;
      const isTest = TEST_FILE.test(own.slice(this.root.length - 1));
      this.#places.set(key, { path: own, line, isTest, name: site.getFunctionName() ?? '' });
    }
    return this.#places.get(key);
  }
};
