// Has Vitest or Jest run a test again, with its hooks, for as long as `goesOn(hasFailed)` says so.
// Neither has a setting for that, and a new process for each seed would take a second.
'use strict';
const vm = require('vm');
const { wrap } = require('./disturb-patching.cjs');

const watched = new WeakSet();

function onAssignment(owner, name, work) {
  if (!owner || watched.has(owner)) return;
  watched.add(owner);
  let value = owner[name];
  const set = (next) => {
    work(next, value);
    value = next;
  };
  Object.defineProperty(owner, name, { get: () => value, set, enumerable: true, configurable: true });
}

// Vitest compares its count with a test's `repeats` after each run, and so asks for that value.
function inVitest(global, goesOn) {
  onAssignment(global.__vitest_worker__, 'current', (task) => {
    if (task?.type !== 'test') return;
    let repeats = 0;
    const valueOf = () => (goesOn(task.result?.state === 'fail') ? ++repeats : repeats);
    Object.defineProperty(task, 'repeats', { value: { valueOf }, enumerable: false, configurable: true });
  });
}

// Jest goes through a group's list of tests, also while that grows.
function inJest(global, goesOn) {
  const key = Object.getOwnPropertySymbols(global).find((each) => each.description === 'JEST_STATE_SYMBOL');
  onAssignment(global[key], 'currentlyRunningTest', (next, ended) => {
    if (next || !ended) return;
    const tests = ended.parent.children;
    if (goesOn(ended.errors.length > 0)) tests.push(ended);
    else while (tests.lastIndexOf(ended) > tests.indexOf(ended)) tests.pop();
  });
}

exports.beforeTests = (global, goesOn) => {
  for (const name of ['runInThisContext', 'runInContext']) {
    wrap(vm, name, (run, values) => {
      inVitest(global, goesOn);
      return run(...values);
    });
  }
};

exports.duringTest = inJest;
