// Seeds `Math.random` and `crypto` anew for each test. The runner's own draws stay random, and so shift nothing.
'use strict';
const { createHash } = require('crypto');
const seedEntropy = require('./disturb-entropy.cjs');
const { inEachContext, now, runningTest, wrap } = require('./disturb-patching.cjs');
const repeating = require('./disturb-repeating.cjs');

const { queueMicrotask } = globalThis;
const LONG_STREAK = 100; // draws by the project, after which the rest of the tick is taken for its own

// The nth number depends only on the seed and on n.
const draw = (seed, n) => createHash('sha256').update(`${seed} ${n}`).digest().readUIntBE(0, 6) / 2 ** 48;

module.exports = function seedRandom(stack, sites, { seed, seeks_seed: seconds }) {
  let [lastTest, draws, streak, deadline] = [null, 0, 0, null];

  function isProjects() {
    if (streak < LONG_STREAK && !stack.read().frames.length) return false;
    if (++streak === 1) queueMicrotask(() => (streak = 0));
    return true;
  }

  // Says whether a test that has just run is to run again, with the next seed.
  function goesOn(global, hasFailed) {
    if (!draws || runningTest(global) !== lastTest) return false;
    deadline ??= now() + seconds * 1000;
    const isOver = hasFailed || now() > deadline;
    if (isOver) sites.note({ seed });
    else [seed, draws] = [seed + 1, 0];
    return !isOver;
  }

  // Returns undefined for a draw that is to stay random.
  function nextDraw(global) {
    if (!isProjects()) return undefined;
    if (streak === 1) sites.note({ use: 'random' });
    if (seed === undefined) return undefined;
    if (runningTest(global) !== lastTest) [lastTest, draws] = [runningTest(global), 0];
    if (seconds && !draws) repeating.duringTest(global, goesOn.bind(null, global));
    return draw(seed, draws++);
  }

  // All contexts share `crypto`, so its draws count for the newest in which a test runs.
  const contexts = [];
  const ofTheTest = () => contexts.map((each) => each.deref()).findLast((each) => each && runningTest(each)) ?? globalThis;
  seedEntropy(() => nextDraw(ofTheTest()));

  inEachContext((global) => {
    contexts.push(new WeakRef(global));
    if (seconds) repeating.beforeTests(global, goesOn.bind(null, global));
    wrap(global.Math, 'random', (random) => nextDraw(global) ?? random());
  });
};
