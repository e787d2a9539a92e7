// Answers each reading of the clock. The project may find it set just before a boundary, or be
// stalled first. The runner's own clock runs slow for a patient test, so its deadlines come later.
'use strict';
const { inEachContext, runningTest, wrap } = require('./disturb-patching.cjs');

const NEAR = 12; // frames, within which a library such as dayjs has the line that called it
const STEP = 10; // milliseconds
const MOST_STEPS = 10;
const { now: realTime, parse } = Date;

const stall = (milliseconds) => milliseconds && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

// In each test, the project's first reading is `start`. Just before a whole second, each of its
// readings also moves the clock on by a step, so `start` says after which one the second ends.
function clockFrom(start) {
  const stepsToGo = (1000 - (start % 1000)) / STEP;
  let [lastTest, offset, steps] = [null, start - realTime(), 0];
  return (test, isProjects) => {
    const time = realTime();
    if (!isProjects) return time + offset;
    if (test !== lastTest) [lastTest, offset, steps] = [test, start - time, stepsToGo < MOST_STEPS ? stepsToGo : 0];
    else if (steps-- > 0) offset += STEP;
    return time + offset;
  };
}

module.exports = function answerReadings(stack, sites, { clock, patience }) {
  const setClock = clock && clockFrom(parse(clock));

  // Returns a function that reads `real` for whoever calls it, and `shifted` for all but the runner.
  function reader(real, shifted) {
    const origin = real();
    return () => {
      const { frames, isDirect, isRunners, isNodes } = stack.read(NEAR);
      if (isRunners) return origin + (real() - origin) / patience;
      if (isDirect) stall(sites.arrive(frames, { use: 'stopwatch' }));
      return shifted && !isNodes ? shifted(frames.length > 0) : real();
    };
  }

  wrap(performance, 'now', reader(performance.now.bind(performance)));
  inEachContext((global) => {
    const read = reader(realTime, (isProjects) => {
      if (isProjects) sites.note({ use: 'clock' });
      return setClock ? setClock(runningTest(global), isProjects) : realTime();
    });
    wrap(global.Date, 'now', () => Math.floor(read()));
    global.Date = new Proxy(global.Date, {
      construct: (Real, values, Wanted) => Reflect.construct(Real, values.length ? values : [read()], Wanted),
      apply: (Real) => new Real(read()).toString(),
    });
    global.Date.prototype.constructor = global.Date;
  });
};
