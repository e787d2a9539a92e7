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
  const rewritten = require(`./${name}.cjs`)(words, given);
  if (!rewritten) return;
  delete process.env.WHYRED_HOOK_REPORTS; // Its workers, and runners that its tests start, are left alone.
  const isShuffled = words.some((word) => /shuffle|randomize/.test(word));
  fs.writeFileSync(`${stem}.launch`, JSON.stringify({ folder: process.cwd(), has_fixed_order: !isShuffled, environment }));
  process.argv.splice(2, Infinity, ...rewritten);
}

try {
  if (process.env.WHYRED_HOOK_REPORTS && process.argv[1]) hook(process.env.WHYRED_HOOK_REPORTS);
} catch (error) {
  // The command then runs as it would without whyred, and its log is triaged.
}
