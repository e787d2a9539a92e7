// Listens to Mocha's runner beside the project's own reporter, and narrows its suites to a plan.
'use strict';
const Module = require('module');
const { literal, withoutFlags } = require('./arguments.cjs');
const { beforeEachSpawn } = require('./spawns.cjs');

const FLAGS = {
  switches: /^(--no-.*|-[AbcCipSw]|--(allow-uncaught|async-only|bail|check-leaks|colors?|delay|diff|dry-run|exit|fail-[\w-]+|forbid-\w+|full-trace|inline-diffs|invert|parallel|pass-on-failing-test-suite|posix-exit-codes|recursive|sort|watch|expose-gc|enable-source-maps|trace-\w+|experimental-(?!loader)[\w-]+))$/,
};
const INCIDENTAL = /^(-[bfgiORw]|--(bail|f?grep|invert|reporter(-options?)?|watch))$/;
const INNER_PROGRAM = /[\\/]mocha[\\/]lib[\\/]cli[\\/]cli\.js$/;

const requiredByNyc = () => [JSON.parse(process.env.NYC_CONFIG || '{}').require ?? []].flat().map((name) => `--require=${name}`);

exports.program = 'mocha';
exports.verb = [];
exports.oldest = '8.2';
exports.manifest = (script) => script.replace(/\/(bin|lib\/cli)\/[^/]+$/, '/package.json');
exports.runsTests = (words) => words[0] !== 'init' && !words.some((word) => /^(-[hVw]|--(help|version|watch|list-\w+))$/.test(word));
// The files stay, since one without tests may set up globals and hooks for all the others.
exports.kept = (words) => [...withoutFlags(words, FLAGS, INCIDENTAL), ...requiredByNyc()];
exports.narrowed = (words) => words;

exports.reporting = (words, launch) => {
  const { plan } = launch;
  let isFound = false;
  const load = Module._load;
  Module._load = function watching(request) {
    const loaded = load.apply(this, arguments);
    if (!isFound && /\/mocha(\.c?js)?$/.test(request) && loaded?.prototype?.loadFilesAsync && loaded.prototype.run) {
      isFound = true;
      if (Module._load === watching) Module._load = load;
      steer(loaded.prototype, launch, plan?.tests.length ? plan.tests : null);
    }
    return loaded;
  };
  // Given a flag of Node's, Mocha starts itself anew, and that process is the one to report.
  beforeEachSpawn((options) => {
    if (!launch.results && options.args.some((word) => INNER_PROGRAM.test(word))) launch.handOver(options);
  });
  launch.atExit(() => {
    if (!isFound) throw new Error('this version loads in an unknown way');
  });
  return words;
};

function steer(mocha, launch, planned) {
  const { loadFilesAsync, run } = mocha;
  const isPlanned = (file) => planned.some((test) => !test.file || test.file === file);

  // Only the first Mocha is the command's own. A test may make another.
  mocha.loadFilesAsync = async function (...values) {
    mocha.loadFilesAsync = loadFilesAsync;
    launch.collect();
    let loading = '';
    this.suite.on('pre-require', (_globals, file) => (loading = file));
    try {
      if (!planned) return await loadFilesAsync.apply(this, values);
      const files = this.files.some(isPlanned) ? this.files : [];
      for (const file of files) {
        // With a part of the change undone, a file that is not in question may no longer load.
        this.files = [file];
        await loadFilesAsync.apply(this, values).catch((error) => isPlanned(file) && Promise.reject(error));
      }
      this.files = files;
    } catch (error) {
      launch.results.push({ file: loading, status: 'failed', errors: [launch.errorOf(error)], isUnfinished: true });
      throw error;
    }
  };

  mocha.run = function (...values) {
    Object.assign(mocha, { run, loadFilesAsync });
    if (planned) this.options.failZero = false;
    if (planned && !launch.results) narrowWorkers(this, planned, isPlanned);
    launch.collect();
    const runner = run.apply(this, values);
    launch.guarded(() => {
      if (planned) runner.prependListener('start', () => prune(this.suite, planned));
      listen(runner, launch, mocha.constructor);
    });
    return runner;
  };
}

// Under `--parallel` the files are loaded in workers, which get only the options.
function narrowWorkers(mocha, planned, isPlanned) {
  mocha.files = mocha.files.filter(isPlanned);
  const titles = planned.map((test) => literal(test.names.join(' ')));
  if (titles.every(Boolean)) Object.assign(mocha.options, { grep: new RegExp(`^(${titles.join('|')})$`), fgrep: undefined, invert: false });
}

function prune(suite, planned) {
  const fits = (test, { file, names }) => (!file || file === test.file) && (!names.length || names.join(' ') === namesOf(test).join(' '));
  suite.bail(false);
  suite.tests = suite.tests.filter((test) => planned.some((each) => fits(test, each)));
  for (const test of suite.tests) test.retries(0);
  for (const each of suite.suites) prune(each, planned);
}

// As in Mocha's own reports, a test's groups are one name.
const namesOf = (test) => [test.titlePath().slice(0, -1).join(' ').trim(), test.title].filter(Boolean);

// Mocha prints how two values differ, and the message may only hint at them.
function withDiff(error, thrown, { reporters, utils }) {
  if (!reporters?.Base?.showDiff?.(thrown)) return error;
  const sides = [thrown.actual, thrown.expected].map((each) => (typeof each === 'string' ? each : utils.stringify(each)));
  const diff = reporters.Base.generateDiff(...sides).replace(/^(?: |\x1b\[\d+m)*([-+]) ?/gm, '$1 ');
  return { ...error, stack: `${error.stack ?? ''}\n${diff}` };
}

function listen(runner, launch, Mocha) {
  const byTest = new Map();
  let retried = [];
  const on = (event, work) => runner.on(event, (...values) => launch.guarded(() => work(...values)));
  const record = (test, status, error) => {
    const key = test.__mocha_id__ || test;
    if (!byTest.has(key)) {
      const file = test.file || error?.file || '';
      const result = { file, names: namesOf(test), errors: retried, isOutsideTests: test.type !== 'test' };
      launch.results.push(result);
      byTest.set(key, result);
    }
    const result = byTest.get(key);
    if (result.status === 'failed') return; // Its first error is the cause.
    Object.assign(result, { status, milliseconds: test.duration });
    if (status === 'failed') result.errors.push(withDiff(launch.errorOf(error), error, Mocha));
    retried = [];
    launch.running = null;
  };
  on('test', (test) => (launch.running = { file: test.file, names: namesOf(test) }));
  const switchTo = process[Symbol.for('whyred.coverage')];
  on('test', (test) => switchTo?.(test.file, namesOf(test).join(' ')));
  on('test end', () => switchTo?.());
  on('retry', (_test, error) => retried.push(launch.errorOf(error)));
  on('pass', (test) => record(test, 'passed'));
  on('pending', (test) => record(test, 'skipped'));
  on('fail', (test, error) => record(test, 'failed', error));
}
