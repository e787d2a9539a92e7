// Gives Vitest our reporter, and narrows its arguments to a plan.
'use strict';
const path = require('path');
const { NO_FILE, chosenFiles, filtersIn, literal, without } = require('./arguments.cjs');
const Reporter = require('./vitest-reporter.cjs');

const FLAGS = {
  switches: /^(--no-.*|-[uw]|--(run|watch|update|coverage(\.enabled)?|globals|dom|ui|silent|typecheck|passWithNoTests|logHeapUsage|allowOnly|hideSkippedTests|isolate|color|fileParallelism|disableConsoleIntercept))$/,
};
const BY_TITLE = /^(-t|--testNamePattern)$/;
const INCIDENTAL = /^(-[uw]|--(no-)?(shard|bail|changed|retry|reporters?|outputFile(\..*)?|coverage(\..*)?|run|watch|update|ui|passWithNoTests))$/;
const OURS = `--reporter=${Reporter.FILE}`;

exports.program = 'vitest';
exports.verb = ['run'];
exports.oldest = '1.2';
exports.manifest = () => 'vitest/package.json';
exports.runsTests = (words) => !/^(list|init|bench)$/.test(words[0] || '') && !words.some((word) => /^(-[hv]|--help|--version)$/.test(word));
exports.kept = (words) => without(words, FLAGS, INCIDENTAL, BY_TITLE);

const admits = (filter, file) => {
  const part = filter.replace(/:\d+$/, '');
  const inside = (text) => path.relative('.', file).toLowerCase().includes(text.toLowerCase());
  return inside(part) || inside(path.relative('.', part) + (part.endsWith('/') ? '/' : ''));
};

exports.narrowed = (words, plan) => {
  const titles = plan.tests.map((test) => test.names.map(literal).join('( >)? '));
  const byTitle = titles.every(Boolean) ? [`--testNamePattern=(^ ?|\\.[cm]?[jt]sx?( >)? )(${titles.join('|')})$`] : [];
  const given = filtersIn(words, FLAGS);
  const filters = given[0] === 'related' ? [] : given.slice(/^(run|watch|dev)$/.test(given[0]) ? 1 : 0);
  const files = chosenFiles(plan, filters, admits);
  const byPath = files ? [NO_FILE, ...files] : filters;
  const rest = byTitle.length ? exports.kept(words) : without(words, FLAGS, INCIDENTAL);
  return ['run', ...byPath, OURS, ...byTitle, '--retry=0', '--coverage.enabled=false', '--passWithNoTests', ...rest];
};

exports.reporting = (words, launch, script) => {
  const restores = !words.some((word) => /^--reporters?(=|$)/.test(word));
  globalThis[Symbol.for('whyred.reporter')] = Reporter;
  Object.assign(Reporter, { launch, script, restores });
  if (words.includes(OURS)) return words;
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  return [...words.slice(0, end), OURS, ...words.slice(end)];
};
