// Loaded by every Node process under a test command. In a runner's own, it starts that runner's
// hook, which has it write a report and, under a plan, run only the plan's tests.
'use strict';
const fs = require('fs');

const RUNNERS = {
  vitest: /\/vitest\/(vitest\.mjs|dist\/cli\.js)$/,
  jest: /\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/,
  playwright: /\/(@playwright\/test|playwright)\/cli\.js$/,
};
const WITHOUT_HOOK = /\/node_modules\/(mocha|ava|jasmine|tap|tape|uvu)\//;

// Takes out of the environment what only served to reach the runner, as `whyred_environment.py` does.
function stepOut() {
  const { env } = process;
  delete env.WHYRED_HOOK_REPORTS;
  if (env.WHYRED_HOOK_PLAN) return;
  for (const [name, [pattern, original]] of Object.entries(JSON.parse(env.WHYRED_HOOK_ADDITIONS || '{}'))) {
    const parts = (env[name] || '').split(new RegExp(pattern));
    if (parts.length === 1) continue;
    env[name] = parts.join(original);
    if (!env[name]) delete env[name];
  }
  for (const name of Object.keys(env)) if (name.startsWith('WHYRED_HOOK_')) delete env[name];
}

function requireSupported({ oldest, manifest }, script) {
  const { version } = require('module').createRequire(script)(manifest(script));
  const [found, least] = [version, oldest].map((each) => each.split('.').map((part) => parseInt(part, 10)));
  if ((found[0] - least[0] || found[1] - least[1]) < 0) throw new Error(`${version} is older than ${oldest}`);
}

function hook(launch, script) {
  const runner = require(`./${launch.runner}.cjs`);
  const { WHYRED_HOOK_REPORTS: folder, WHYRED_HOOK_PLAN: planFile, WHYRED_HOOK_END: mark } = process.env;
  const words = process.argv.slice(2);
  if (!runner.runsTests(words)) return;
  const environment = { ...process.env };
  stepOut();
  launch.open(folder);
  const plan = planFile && JSON.parse(fs.readFileSync(planFile, 'utf8'));
  const restart = require('./restart.cjs')(script, words, runner);
  if (plan && mark) require('./end.cjs').holdAtExit(launch, { mark, awaited: plan.awaited, words, restart });
  requireSupported(runner, script);
  const isShuffled = words.some((word) => /shuffle|randomize/.test(word));
  launch.write('.launch', { folder: process.cwd(), words: restart, has_fixed_order: !isShuffled, environment });
  const narrowed = plan && plan.tests.length ? runner.narrowed(words, plan) : words;
  process.argv.splice(2, Infinity, ...runner.reporting(narrowed, launch, script));
}

// Node leaves off the extension where the command line does.
const given = process.env.WHYRED_HOOK_REPORTS && process.argv[1];
const file = given && [given, `${given}.js`].find((each) => fs.existsSync(each));
const script = file ? fs.realpathSync(file).replace(/\\/g, '/') : '';
const name = Object.keys(RUNNERS).find((each) => RUNNERS[each].test(script));
if (name) {
  const launch = new (require('./launch.cjs'))(name);
  launch.guarded(() => hook(launch, script));
} else if (WITHOUT_HOOK.test(script) || process.execArgv.includes('--test') || process.env.NODE_TEST_CONTEXT) {
  stepOut();
}
