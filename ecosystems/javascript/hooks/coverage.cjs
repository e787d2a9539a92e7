// Records the lines of a few files that each test runs, with V8's own block coverage.
// `hooking/coverage.py` reads the record. The hook of each runner says when a test begins and ends.
'use strict';
// These are taken before any test runs, since a test in this process may mock the module.
const { appendFileSync, existsSync, readFileSync } = require('fs');
const path = require('path');
const { isMainThread, threadId } = require('worker_threads');
const { asPath, pointsOf } = require('./coverage-points.cjs');
const { stringify } = JSON;

const SWITCH = Symbol.for('whyred.coverage');
const RUNS_NO_TESTS = /\/(npm|pnpm|yarn|corepack|turbo|nx|typescript)\/(bin|dist)\/|\/vitest\/(vitest\.mjs|dist\/cli\.js)$|\/\.bin\/(vitest|tsc)$|\/(npm|npx)$/;

class Coverage {
  #scripts = new Map();
  #test = { file: '', title: '' };

  constructor({ files, root, folder }) {
    this.wanted = new Set(files);
    this.record = path.join(folder, `${process.pid}-${threadId}.lines`);
    this.session = new (require('inspector').Session)();
    this.session.connect();
    this.session.on('Debugger.scriptParsed', ({ params: { scriptId, url, sourceMapURL } }) => {
      const file = asPath(url);
      if (!file.startsWith(`${root}/`) || file.slice(root.length).includes('/node_modules/')) return;
      this.#scripts.set(scriptId, { file, sourceMapURL });
      followVitest();
    });
    this.#ask('Debugger.enable');
    this.#ask('Debugger.setSkipAllPauses', { skip: true });
    this.#ask('Profiler.enable');
    this.#ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  }

  // Writes what ran so far. What runs next is this test's or, by default, no test's.
  switchTo(file = '', title = '') {
    const lines = {};
    for (const { scriptId, functions } of this.#ask('Profiler.takePreciseCoverage').result) {
      const points = this.#pointsOf(scriptId);
      const ran = new Uint8Array(points.length);
      // A range comes after those around it, so the innermost has the last word.
      for (const { startOffset, endOffset, count } of points.length ? functions.flatMap((each) => each.ranges) : []) {
        ran.fill(count ? 1 : 0, indexAt(points, startOffset), indexAt(points, endOffset));
      }
      points.forEach((point, n) => ran[n] && (lines[point.file] ??= new Set()).add(point.line));
    }
    for (const name of Object.keys(lines)) lines[name] = [...lines[name]];
    appendFileSync(this.record, `${stringify({ ...this.#test, lines })}\n`);
    this.#test = { file, title };
  }

  #pointsOf(scriptId) {
    const script = this.#scripts.get(scriptId);
    const source = () => this.#ask('Debugger.getScriptSource', { scriptId }).scriptSource;
    return script ? (script.points ??= pointsOf(script, this.wanted, source)) : [];
  }

  // A session with its own thread answers at once.
  #ask(method, values) {
    let answer;
    this.session.post(method, values, (_error, result) => (answer = result));
    return answer;
  }
}

function indexAt(points, offset) {
  let [low, high] = [0, points.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = points[middle].offset < offset ? [middle + 1, high] : [low, middle];
  }
  return low;
}

// A worker of Vitest's keeps the running task in its state.
function followVitest() {
  const state = globalThis.__vitest_worker__;
  if (!state || Object.getOwnPropertyDescriptor(state, 'current')?.set) return;
  let { current } = state;
  const titlesOf = (task) => (task && !task.filepath ? [...titlesOf(task.suite), task.name].filter(Boolean) : []);
  const set = (task) => {
    current = task;
    const isTest = task && !task.tasks;
    process[SWITCH](...(isTest ? [task.file?.filepath, titlesOf(task).join(' ')] : []));
  };
  Object.defineProperty(state, 'current', { get: () => current, set, enumerable: true, configurable: true });
}

function followNodeTest() {
  const { afterEach, beforeEach } = require('node:test');
  beforeEach((test) => process[SWITCH](process.argv[1], (test.fullName ?? test.name).replaceAll(' > ', ' ')));
  afterEach(() => process[SWITCH]());
}

exports.start = (planFile) => {
  const { coverage: wanted } = existsSync(planFile) ? JSON.parse(readFileSync(planFile, 'utf8')) : {};
  const startsOthers = process.execArgv.includes('--test') || RUNS_NO_TESTS.test(process.argv[1] ?? '');
  if (!wanted || !process.features.inspector || (startsOthers && isMainThread)) return;
  const coverage = new Coverage(wanted);
  process[SWITCH] = (...test) => {
    try {
      coverage.switchTo(...test);
    } catch {
      process[SWITCH] = () => {}; // That costs the record, and no test.
    }
  };
  if (process.env.NODE_TEST_CONTEXT && isMainThread) followNodeTest();
};
