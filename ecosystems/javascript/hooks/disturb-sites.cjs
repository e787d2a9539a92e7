// Counts the arrivals at the project's lines, says which of them are paused, and records them.
//
// Node has one thread, so a site's `thread` says what a pause there holds up:
//   main    The operation that the line starts takes effect late. A line that reads the clock
//           starts none, so there the whole process stalls.
//   result  The line reads a file at once, and gets the result late, when it may be stale.
//   GET /x  The browser sends this request late. The line only says where the test was by then.
// A pause that names no thread holds `main`.
'use strict';
const { appendFileSync, existsSync, readFileSync, unlinkSync } = require('fs');
const path = require('path');
const { now } = require('./disturb-patching.cjs');

const MOST_RECORDED = 50; // arrivals by one way
const CALLERS = 2;

// A line that runs often is held three times, or until its pauses add up to a second.
const isSpent = (pause) => pause.spent >= Math.max(2.5 * pause.seconds, 1) * 1000;
const nameOf = (place) => `${place.path}:${place.line}`;

// A line such as that of a `sleep` serves many callers, so a pause may name one of those instead.
function linesOf(frames) {
  const end = frames.findIndex((frame) => frame.isTest !== frames[0].isTest);
  const lines = new Map(frames.slice(0, end < 0 ? undefined : end).map(({ path, line }) => [`${path}:${line}`, { path, line }]));
  return [...lines.values()].slice(0, 1 + CALLERS);
}

exports.Sites = class Sites {
  #recorded = new Map();

  constructor({ pauses, records, root }) {
    this.records = records;
    const absolute = (pause) => path.join(root, pause.path).replace(/\\/g, '/');
    this.pauses = pauses.map((pause) => ({ ...pause, path: absolute(pause), arrivals: 0, spent: 0, until: 0 }));
  }

  // Returns the milliseconds by which the work that these frames start is to be late.
  arrive(frames, { thread = 'main', use = 'tasks' } = {}) {
    if (!frames.length) return 0;
    const lines = linesOf(frames);
    this.note({ lines, thread, use });
    const isHere = (pause) => lines.some((each) => nameOf(each) === nameOf(pause));
    return this.#delay((pause) => (pause.thread || 'main') === thread && isHere(pause));
  }

  // Returns the milliseconds by which a browser's request is to be late.
  request(name) {
    return this.#delay((pause) => pause.thread === name);
  }

  // A worker may be killed without notice, so each note is written at once.
  note(value) {
    const file = process.env.WHYRED_HOOK_NOTES;
    if (!file || !(this.records || 'seed' in value)) return;
    const text = JSON.stringify(value);
    this.#recorded.set(text, (this.#recorded.get(text) ?? 0) + 1);
    if (this.#recorded.get(text) <= MOST_RECORDED) appendFileSync(file, `${text}\n`);
  }

  #delay(applies) {
    const due = this.pauses.filter(applies).filter((pause) => (pause.hit ? ++pause.arrivals === pause.hit : !isSpent(pause)));
    for (const pause of due) {
      const until = now() + pause.seconds * 1000;
      Object.assign(pause, { spent: pause.spent + until - Math.max(pause.until, now()), until }); // Delays that overlap count once.
    }
    return Math.max(0, ...due.map((pause) => pause.seconds * 1000));
  }
};

// Has the runner's own process gather the notes of all the others into `STEM.sites`.
exports.gatherAtExit = (launch) => {
  const file = `${launch.stem}.notes`;
  process.env.WHYRED_HOOK_NOTES = file;
  launch.atExit(() => {
    if (!existsSync(file)) return;
    const notes = readFileSync(file, 'utf8').split('\n').slice(0, -1).map((line) => JSON.parse(line));
    unlinkSync(file);
    const uses = [...new Set(notes.map((note) => note.use).filter(Boolean))];
    launch.write('.sites', { sites: sitesOf(notes.filter((note) => note.lines)), uses, seed: notes.find((note) => 'seed' in note)?.seed });
  });
};

// Each arrival counts for its innermost line, and for the first caller that tells it from others there.
function sitesOf(arrivals) {
  const ways = [...new Map(arrivals.map(({ lines }) => [lines.map(nameOf).join(), lines.map(nameOf)])).values()];
  const sites = new Map();
  for (const { lines, thread } of arrivals) {
    const rivals = ways.filter(([first]) => first === nameOf(lines[0]));
    const caller = lines.find((line, n) => rivals.some((way) => way[n] && way[n] !== nameOf(line)));
    for (const line of caller ? [lines[0], caller] : [lines[0]]) {
      const key = `${nameOf(line)} ${thread}`;
      sites.set(key, { ...line, thread, hits: (sites.get(key)?.hits ?? 0) + 1 });
    }
  }
  return [...sites.values()];
}
