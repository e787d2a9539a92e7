// Loaded by every Node process under a test command. In a runner's own, it starts that runner's
// hook, which has it write a report and, under a plan, run only the plan's tests.
'use strict';
const fs = require('fs');

const RUNNERS = {
  vitest: /\/vitest\/(vitest\.mjs|dist\/cli\.js)$/,
  jest: /\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/,
  playwright: /\/(@playwright\/test|playwright)\/cli\.js$/,
  mocha: /\/mocha\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.js)$/,
};
const TASK_RUNNERS = {
  turbo: /\/turbo\/bin\/turbo$/,
  nx: /\/(nx\/(dist\/)?bin\/nx|lerna\/(dist\/)?cli)\.js$/,
};
const WITHOUT_HOOK = /\/node_modules\/(ava|jasmine|tap|tape|uvu)\//;

// Takes out of the environment what only served to reach the runner, as `whyred_environment.py` does.
function stepOut() {
  const { env } = process;
  delete env.WHYRED_HOOK_REPORTS;
  if (env.WHYRED_HOOK_PLAN || env.WHYRED_HOOK_DISTURBANCE) return;
  removeAdditions(() => true);
  for (const name of Object.keys(env)) if (name.startsWith('WHYRED_HOOK_')) delete env[name];
}

function removeAdditions(isChosen) {
  const { env } = process;
  for (const [name, [pattern, original]] of Object.entries(JSON.parse(env.WHYRED_HOOK_ADDITIONS || '{}'))) {
    const parts = (env[name] || '').split(new RegExp(pattern));
    if (parts.length === 1 || !isChosen(name)) continue;
    env[name] = parts.join(original);
    if (!env[name]) delete env[name];
  }
}

function requireSupported({ oldest, manifest, version: known }, script) {
  const version = known || require('module').createRequire(script)(manifest(script)).version;
  const [found, least] = [version, oldest].map((each) => each.split('.').map((part) => parseInt(part, 10)));
  if ((found[0] - least[0] || found[1] - least[1]) < 0) throw new Error(`${version} is older than ${oldest}`);
}

// nyc and c8 work through variables, which a command that repeats one test is better without.
function withoutCoverage(environment) {
  const own = Object.entries(environment).filter(([name]) => !/^(NYC_|NODE_PRELOAD_|NODE_V8_COVERAGE$|BABEL_DISABLE_CACHE$)/.test(name));
  const options = (environment.NODE_OPTIONS || '').replace(/--require ("[^"]*|\S*)node-preload\.js"? ?/, '');
  return { ...Object.fromEntries(own), NODE_OPTIONS: options };
}

function hook(launch, script) {
  const runner = require(`./${launch.runner.replace(':', '-')}.cjs`);
  const { WHYRED_HOOK_REPORTS: folder, WHYRED_HOOK_PLAN: planFile, WHYRED_HOOK_END: mark } = process.env;
  const words = process.argv.slice(2);
  if (!runner.runsTests(words)) return;
  const environment = { ...process.env };
  stepOut();
  launch.open(folder);
  const plan = planFile && JSON.parse(fs.readFileSync(planFile, 'utf8'));
  const handedOver = environment.WHYRED_HOOK_RESTART;
  const restart = handedOver ? JSON.parse(handedOver) : (runner.restart || require('./restart.cjs'))(script, words, runner);
  Object.assign(launch, { environment, plan, restart });
  if (plan?.disturbance?.records || plan?.disturbance?.seeks_seed) require('./disturb-sites.cjs').gatherAtExit(launch);
  if (plan && mark) require('./end.cjs').holdAtExit(launch, { mark, awaited: plan.awaited, words, restart });
  requireSupported(runner, script);
  const isShuffled = [...process.execArgv, ...words].some((word) => /shuffle|randomize|^--parallel$/.test(word));
  launch.write('.launch', { folder: process.cwd(), words: restart, runtime: `Node ${process.versions.node}`, has_fixed_order: !isShuffled, environment: withoutCoverage(environment) });
  const narrowed = plan && plan.tests.length ? runner.narrowed(words, plan) : words;
  process.argv.splice(2, Infinity, ...runner.reporting(narrowed, launch, script));
}

// Node leaves off the extension where the command line does.
const given = process.env.WHYRED_HOOK_REPORTS && process.argv[1];
const file = given && [given, `${given}.js`].find((each) => fs.existsSync(each));
const script = file ? fs.realpathSync(file).replace(/\\/g, '/') : '';
const named = (patterns) => Object.keys(patterns).find((each) => patterns[each].test(script));
const isNodeTest = process.execArgv.includes('--test');
const name = isNodeTest ? process.env.WHYRED_HOOK_REPORTS && 'node:test' : named(RUNNERS);
if (process.env.WHYRED_HOOK_PLAN || process.env.WHYRED_HOOK_DISTURBANCE) require('./disturb.cjs')(process.argv[1] ?? '');
if (process.env.WHYRED_HOOK_COVERS) require('./coverage.cjs').start(process.env.WHYRED_HOOK_PLAN);
// A thread, such as that of a module loader, runs this file again.
if (require('worker_threads').isMainThread) {
  const launchOf = (runner) => new (require('./launch.cjs'))(runner);
  if (name) {
    const launch = launchOf(name);
    launch.guarded(() => hook(launch, script));
  } else if (named(TASK_RUNNERS)) {
    const launch = launchOf(named(TASK_RUNNERS));
    launch.guarded(() => require('./task-runners.cjs')(launch, { stepOut, removeAdditions }));
  } else if (WITHOUT_HOOK.test(script) || process.env.NODE_TEST_CONTEXT) {
    stepOut();
  }
}
