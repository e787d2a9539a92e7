// Makes a paused line's timers fire late, and gives a patient test longer sleeps and timeouts.
// Fake timers take the place of these, and so stay exact.
'use strict';
const timers = require('timers');
const promises = require('timers/promises');
const { later, sleep, wrap } = require('./disturb-patching.cjs');

const LONGEST_TIMER = 2 ** 31 - 1;
const SLEEPS = /^(sleep|delay|wait|pause)(Ms|For)?$/i;

// A test may borrow the product's `sleep`. A stub that the product calls is not the test's waiting.
function isTestWaiting(frames) {
  const firstOfTest = frames.findIndex((frame) => frame.isTest);
  if (firstOfTest < 0 || (firstOfTest > 0 && !SLEEPS.test(frames[firstOfTest - 1].name))) return false;
  return frames.slice(firstOfTest).every((frame) => frame.isTest);
}

module.exports = function delayTimers(stack, sites, patience) {
  const lengthen = (position) => (start, values) => {
    const { frames, isRunners, isNodes } = stack.read();
    if (isNodes) return start(...values);
    const asked = Number(values[position]) || 0;
    const length = asked * (isRunners || isTestWaiting(frames) ? patience : 1) + sites.arrive(frames);
    if (length !== asked && asked <= LONGEST_TIMER) values[position] = Math.min(Math.round(length), LONGEST_TIMER);
    return start(...values);
  };
  const immediateDelay = () => {
    const { frames, isDirect } = stack.read();
    return isDirect ? sites.arrive(frames) : 0;
  };
  const held = new WeakMap();

  for (const owner of [globalThis, timers]) {
    wrap(owner, 'setTimeout', lengthen(1));
    wrap(owner, 'setInterval', lengthen(1));
    wrap(owner, 'setImmediate', (start, [work, ...values]) => {
      const delay = immediateDelay();
      if (!delay) return start(work, ...values);
      const immediate = start(() => held.set(immediate, later(delay, () => work(...values))));
      return immediate;
    });
    wrap(owner, 'clearImmediate', (clear, [immediate]) => {
      timers.clearTimeout(held.get(immediate));
      clear(immediate);
    });
  }
  wrap(promises, 'setTimeout', lengthen(0));
  wrap(promises, 'setInterval', lengthen(0));
  wrap(promises.scheduler, 'wait', lengthen(0));
  wrap(AbortSignal, 'timeout', lengthen(0));
  wrap(promises, 'setImmediate', (start, values) => {
    const delay = immediateDelay();
    return delay ? sleep(delay).then(() => start(...values)) : start(...values);
  });
};
