// The means by which a disturbance gets between a project and Node.
'use strict';
const vm = require('vm');

// These are taken before a test can fake them, and before a disturbance wraps them.
const { setTimeout } = globalThis;
exports.now = performance.now.bind(performance);
exports.later = (milliseconds, work) => setTimeout(work, milliseconds);
exports.sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Has `around(call, values, self)` answer the calls of a function, which keeps its name and its properties.
exports.wrap = (owner, name, around) => {
  if (typeof owner?.[name] !== 'function') return;
  const apply = (real, self, values) => around((...given) => Reflect.apply(real, self, given), values, self);
  owner[name] = new Proxy(owner[name], { apply });
};

// Jest, jsdom and Vitest's `vm` pools run tests in contexts that have their own `Date` and `Math`.
exports.inEachContext = (work) => {
  work(globalThis);
  exports.wrap(vm, 'createContext', (create, values) => {
    const isNew = !(values[0] instanceof Object && vm.isContext(values[0]));
    const context = create(...values);
    if (isNew) work(vm.runInContext('this', context));
    return context;
  });
};

// Vitest and Jest say which test is running. Under other runners, the process counts as one test.
exports.runningTest = (global) =>
  global.__vitest_worker__?.current?.id ?? global[Symbol.for('$$jest-matchers-object')]?.state?.currentTestName ?? '';
