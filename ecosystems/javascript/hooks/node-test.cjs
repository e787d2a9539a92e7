// Listens to the events of `node --test`, and narrows the processes that it starts to a plan.
// Node has read its flags before any hook loads, so no reporter or filter can be added to those.
'use strict';
const fs = require('fs');
const path = require('path');
const { Readable } = require('stream');
const { withoutFlags } = require('./arguments.cjs');
const { beforeEachSpawn } = require('./spawns.cjs');

const FLAGS = { switches: /^--(no-.*|test|test-(only|force-exit|update-snapshots)|expose[-_]gc|enable-source-maps|trace-\w+|experimental-(?!loader)[\w-]+)$/ };
const BY_TITLE = /^--test-name-pattern$/;
const INCIDENTAL = /^--(test-(reporter.*|shard|coverage.*|update-snapshots|rerun-failures)|experimental-test-coverage)$/;
const OF_TSX = /\/tsx\/dist\/(preflight|loader)\./;
const SELECTS_BY_GROUPS = parseInt(process.versions.node, 10) >= 22;
const LONGEST_OUTPUT = 20000;

exports.oldest = '20.0';
exports.version = process.versions.node;
exports.runsTests = () => !process.execArgv.includes('--watch');
exports.narrowed = (words) => words;

// The `tsx` command starts Node with two files of its own, each after a flag.
exports.restart = () => {
  const flags = withoutFlags(process.execArgv, FLAGS, INCIDENTAL, BY_TITLE);
  const own = flags.filter((word, n) => !OF_TSX.test(word) && !OF_TSX.test(flags[n + 1]));
  return [...(own.length < flags.length ? ['npx', 'tsx'] : ['node']), ...own];
};

exports.reporting = (words, launch) => {
  const patterns = process.env.WHYRED_HOOK_NODE_TEST_PLAN;
  if (patterns) narrowProcesses(JSON.parse(fs.readFileSync(patterns, 'utf8')));
  const record = recorder(launch);
  const { emit } = Readable.prototype;
  let events;
  Readable.prototype.emit = function (type, data) {
    if (typeof type === 'string' && type.startsWith('test:') && (events ??= this) === this) {
      launch.guarded(() => record(type, data));
    }
    return emit.apply(this, arguments);
  };
  return words;
};

// Each file has a process. `patterns` has those for its titles, and under '' those for any file.
function narrowProcesses(patterns) {
  beforeEachSpawn((options) => {
    if (!options.envPairs.some((pair) => pair.startsWith('NODE_TEST_CONTEXT='))) return;
    const [program, ...flags] = options.args.slice(0, -1);
    const file = options.args.at(-1);
    const chosen = [...(patterns[path.resolve(file)] ?? []), ...(patterns[''] ?? [])];
    if (!chosen.length) {
      Object.assign(options, { file: '/bin/sh', args: ['sh', '-c', ':'] });
    } else if (chosen.every(Boolean)) {
      const byTitle = chosen.map((pattern) => `--test-name-pattern=${pattern}`);
      options.args = [program, ...withoutFlags(flags, FLAGS, BY_TITLE), ...byTitle, file];
    }
  });
}

// A test starts before its subtests and ends after them. Node sends the events in that order.
function recorder(launch) {
  const open = [];
  const printed = new Map();
  return (type, data) => {
    launch.collect();
    const file = data?.file ? path.resolve(data.file.replace(/^file:.*/, require('url').fileURLToPath)) : '';
    if (type === 'test:stderr') printed.set(file, ((printed.get(file) ?? '') + data.message).slice(-LONGEST_OUTPUT));
    if (type === 'test:start') open.splice(data.nesting, Infinity, { name: data.name, file, first: launch.results.length });
    if (type !== 'test:pass' && type !== 'test:fail') return;
    const { error, duration_ms: milliseconds, type: kind } = data.details;
    const isSkipped = [data.skip && !error, data.todo].some((each) => each !== undefined && each !== false);
    const status = isSkipped ? 'skipped' : error ? 'failed' : 'passed';
    const errors = status === 'failed' ? [launch.errorOf(error.cause ?? error)] : [];
    if (!data.nesting && path.resolve(data.name) === file) {
      const ending = `The file's process ended with ${error?.signal ?? `status ${error?.exitCode}`}.`;
      const crash = error && 'exitCode' in error && { errors: [{ message: ending }], crash: printed.get(file) };
      if (error) launch.results.push({ file, status, errors, ...crash });
      return;
    }
    const groups = open.slice(0, data.nesting).map((each) => each.name);
    const inner = launch.results.slice(open[data.nesting]?.first ?? Infinity);
    const result = { file: open[0]?.file || file, names: [...groups, data.name], status, errors, milliseconds, line: data.line };
    Object.assign(result, { scope: SELECTS_BY_GROUPS ? groups.join(' ') : '', isUnfinished: error?.failureType === 'cancelledByParent' });
    if (inner.length || kind === 'suite' ? failsByItself(result, inner, error) : true) launch.results.push(result);
  };
}

// A group is a result only where it failed for a reason that none of its tests has been given.
function failsByItself(group, inner, error) {
  if (group.status === 'skipped') inner.forEach((each) => Object.assign(each, { status: 'skipped', errors: [] }));
  if (group.status !== 'failed') return false;
  if (error.failureType === 'subtestsFailed') return !inner.some((each) => each.status === 'failed');
  const cancelled = inner.filter((each) => each.isUnfinished);
  for (const each of cancelled) Object.assign(each, { errors: group.errors, isUnfinished: group.isUnfinished });
  return !cancelled.length;
}
