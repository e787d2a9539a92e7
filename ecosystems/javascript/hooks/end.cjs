// Holds an experiment still once its tests are reported, so that no later step of the command runs.
// The sandbox then sees the mark, and ends every process. `whyred_end.py` does the same in Python.
'use strict';
const fs = { ...require('fs') }; // A test in this process may mock the module.
const path = require('path');

const placeOf = (file, names = []) => [...file.split(path.sep), ...names];
const overlap = (one, other) => one.every((part, n) => n >= other.length || part === other[n]);

// The places in a report that is shaped like Jest's. A file's error stands for all its tests.
const inFiles = (report) =>
  report.testResults.flatMap(({ name, status, assertionResults }) => {
    const ran = assertionResults.filter((test) => /^(passed|failed)$/.test(test.status));
    const places = ran.map((test) => placeOf(name, [...test.ancestorTitles, test.title]));
    const isBroken = status === 'failed' && !ran.some((test) => test.status === 'failed');
    return isBroken ? [placeOf(name)] : places;
  });

const inResults = ({ results }, folder) =>
  results
    .filter(({ status }) => status !== 'skipped')
    .map(({ file, names, isOutsideTests }) => placeOf(file || folder, isOutsideTests ? [] : names));

const inSuite = (suite, place) => [
  ...suite.specs.filter((spec) => spec.tests[0].status !== 'skipped').map((spec) => [...place, spec.title]),
  ...suite.suites.flatMap((each) => inSuite(each, [...place, each.title])),
];

function placesIn(file, folder, status) {
  const report = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : { testResults: [] };
  const places = report.suites
    ? report.suites.flatMap((suite) => inSuite(suite, placeOf(path.resolve(report.config.rootDir, suite.file))))
    : (report.results ? inResults : inFiles)(report, folder);
  return status && !places.length ? [placeOf(folder)] : places;
}

exports.holdAtExit = (launch, { mark, awaited, words, restart }) => {
  const folder = process.cwd();
  const traits = new Set([...restart, ...Object.entries(process.env).map((pair) => pair.join('='))]);
  launch.atExit((status) => {
    const places = placesIn(`${launch.stem}.json`, folder, status);
    const has = ({ place, runner }) =>
      place ? [launch.runner, 'unknown'].includes(runner) && places.some((each) => overlap(each, place)) : status !== 0;
    for (const each of awaited) {
      const fits = each.traits.every((trait) => traits.has(trait));
      const name = JSON.stringify([folder, launch.runner, fits, ...words]);
      if (each.launch === name || ((fits || status) && has(each))) fs.writeFileSync(each.note, name);
    }
    if (!awaited.every((each) => fs.existsSync(each.note))) return;
    fs.writeFileSync(`${mark}.part`, String(status));
    fs.renameSync(`${mark}.part`, mark);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  });
};
