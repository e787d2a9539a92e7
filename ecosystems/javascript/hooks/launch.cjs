// One start of a runner: its files in the folder for reports, and its way of stepping aside.
'use strict';
// These are taken before any test runs, since a test in this process may mock the module.
const { existsSync, readdirSync, statSync, unlinkSync, writeFileSync, writeSync } = require('fs');
const path = require('path');
const { inspect } = require('util');
const { stringify } = JSON;

module.exports = class Launch {
  constructor(runner) {
    this.runner = runner;
  }

  // The file `.pending` says that the runner has yet to pass, however its process ends.
  open(folder) {
    this.stem = path.join(folder, `${String(readdirSync(folder).length).padStart(5, '0')}-${process.pid}`);
    writeFileSync(`${this.stem}.pending`, '');
    this.atExit((status) => status || unlinkSync(`${this.stem}.pending`));
  }

  write(suffix, value) {
    const [file, text] = [this.stem + suffix, stringify(value)];
    writeFileSync(file, text);
    if (statSync(file).size < text.length) throw new Error('the report could not be written');
  }

  // Begins the list of `results`, for a runner whose events the hook follows. `hook_report.py` reads it.
  collect() {
    if (this.results) return;
    this.results = [];
    process.on('exit', (status) => this.guarded(() => this.writeResults(status)));
  }

  writeResults(status) {
    const errors = [{ message: `The process exited with status ${status} during this test.` }];
    if (this.running && status) this.results.push({ ...this.running, status: 'failed', errors, isUnfinished: true });
    if (!this.isAside) this.write('.json', { hookedRunner: this.runner, results: this.results });
  }

  // Anything can be thrown.
  errorOf(thrown) {
    if (!thrown?.stack && !thrown?.message) return { message: typeof thrown === 'string' ? thrown : inspect(thrown) };
    const cause = thrown.cause?.message ? `\n  [cause]: ${thrown.cause.stack || thrown.cause.message}` : '';
    return { message: String(thrown.message ?? ''), stack: String(thrown.stack ?? '') + cause };
  }

  // Leaves the reporting to a process that is about to start with these options.
  handOver(options) {
    this.isHandedOver = true;
    const variables = { ...this.environment, WHYRED_HOOK_RESTART: stringify(this.restart) };
    options.envPairs = Object.entries(variables).map((pair) => pair.join('='));
    for (const suffix of ['.launch', '.pending']) this.guarded(() => unlinkSync(this.stem + suffix));
  }

  // An error in this work costs the report, and never changes the runner's own outcome.
  guarded(work) {
    try {
      const result = work();
      return result instanceof Promise ? result.catch((error) => this.stepAside(error)) : result;
    } catch (error) {
      return this.stepAside(error);
    }
  }

  stepAside(error) {
    if (this.isAside) return;
    this.isAside = true;
    const [reason] = String(error.message).split('\n');
    this.guarded(() => writeSync(2, `whyred: the hook for ${this.runner} stepped aside, so only the output is read: ${reason}\n`));
    this.guarded(() => existsSync(`${this.stem}.json`) && unlinkSync(`${this.stem}.json`));
  }

  // A listener would come too early, since runners set their exit status in listeners of their own.
  atExit(work) {
    const [launch, { emit }] = [this, process];
    process.emit = function (event, ...values) {
      const result = emit.call(this, event, ...values);
      if (event === 'exit' && !launch.isHandedOver) launch.guarded(() => work(Number(process.exitCode || values[0] || 0)));
      return result;
    };
  }
};
