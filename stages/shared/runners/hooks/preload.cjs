// Loaded by every Node process under a test command. In a runner's own, it lets that runner's hook
// rewrite the arguments: to write a report and, under a plan, to run only the plan's tests.
'use strict';
const fs = require('fs');
const path = require('path');

const RUNNERS = {
  vitest: /\/vitest\/(vitest\.mjs|dist\/cli\.js)$/,
  jest: /\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/,
  playwright: /\/(@playwright\/test|playwright)\/cli\.js$/,
};

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

// The words without their file filters, and without the flags that `dropped` matches. Any flag
// that is not among the `switches` is taken to have a value: at worst, that keeps a filter.
function without(words, { switches, dropped, lists = /^$/ }) {
  let flag = '';
  return words.filter((word) => {
    const owner = word.startsWith('-') ? word.split('=')[0] : flag;
    const goesOn = word.startsWith('-') ? word === owner && !switches.test(word) : lists.test(flag);
    flag = goesOn && word !== '--' ? owner : '';
    return owner && word !== '--' && !dropped.test(owner);
  });
}

// The script that the package manager ran, if more arguments would go straight to the runner.
function ownScript(program) {
  const { npm_lifecycle_event: name, npm_package_json: manifest } = process.env;
  if (!name || manifest !== path.resolve('package.json') || !fs.existsSync(manifest)) return null;
  const text = (require(manifest).scripts || {})[name] || '';
  const [, words] = new RegExp(`^(?:cross-env )?(?:\\w+=[\\w./=-]* )*${program}((?: [\\w./:=@-]+)*)$`).exec(text) || [];
  return words === undefined ? null : { name, words: words.split(' ').slice(1) };
}

// The words that start the runner as the user did, with all flags but those that choose tests or shape the output.
function restart(script, words, { program, verb, kept }) {
  const [manager] = /^(pnpm|yarn|npm)(?=\/)/.exec(process.env.npm_config_user_agent || '') || [];
  const flags = kept(words, without);
  if (script.includes('/react-scripts/')) return ['npx', 'react-scripts', 'test', '--watchAll=false', ...flags];
  if (process.execArgv.length) return ['node', ...process.execArgv, path.relative('.', process.argv[1]), ...verb, ...flags];
  const own = manager && ownScript(program);
  const ownFlags = own && own.words.slice(verb.includes(own.words[0]) ? 1 : 0);
  if (own && ownFlags.every((word, n) => word === flags[n])) {
    const run = own.name === 'test' ? ['test'] : ['run', own.name];
    const more = [...(own.words.length ? [] : verb), ...flags.slice(ownFlags.length)];
    return [manager, ...run, ...(manager === 'npm' ? ['--'] : []), ...more];
  }
  return [...({ pnpm: ['pnpm', 'exec'], yarn: ['yarn'] }[manager] || ['npx']), program, ...verb, ...flags];
}

function hook(folder) {
  const script = fs.realpathSync(process.argv[1]).replace(/\\/g, '/');
  const name = Object.keys(RUNNERS).find((each) => RUNNERS[each].test(script));
  if (!name) return;
  const stem = path.join(folder, `${String(fs.readdirSync(folder).length).padStart(5, '0')}-${process.pid}`);
  const planFile = process.env.WHYRED_HOOK_PLAN;
  const plan = planFile && JSON.parse(fs.readFileSync(planFile, 'utf8'));
  const words = process.argv.slice(2);
  const given = { report: `${stem}.json`, plan: plan && plan.tests.length ? plan : null, script, literal, without };
  const environment = { ...process.env };
  const runner = require(`./${name}.cjs`);
  const rewritten = runner.rewrite(words, given);
  if (!rewritten) return;
  delete process.env.WHYRED_HOOK_REPORTS; // Its workers, and runners that its tests start, are left alone.
  const isShuffled = words.some((word) => /shuffle|randomize/.test(word));
  const launch = { folder: process.cwd(), words: restart(script, words, runner), has_fixed_order: !isShuffled, environment };
  fs.writeFileSync(`${stem}.launch`, JSON.stringify(launch));
  const mark = process.env.WHYRED_HOOK_END;
  if (plan && mark) {
    const named = JSON.stringify([process.cwd(), name, ...words]);
    require('./end.cjs').holdAtExit({ mark, awaited: plan.awaited, runner: name, launch: named, report: given.report });
  }
  process.argv.splice(2, Infinity, ...rewritten);
}

try {
  if (process.env.WHYRED_HOOK_REPORTS && process.argv[1]) hook(process.env.WHYRED_HOOK_REPORTS);
} catch (error) {
  // The command then runs as it would without whyred, and its log is triaged.
}
