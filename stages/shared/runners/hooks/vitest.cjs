// Vitest's arguments, for a report and for a plan.
'use strict';
const path = require('path');

const FLAGS = {
  switches: /^(--no-.*|-[uw]|--(run|watch|update|coverage|globals|dom|ui|silent|typecheck|passWithNoTests|logHeapUsage|allowOnly|hideSkippedTests))$/,
  dropped: /^(-[tuw]|--(no-)?(testNamePattern|shard|bail|changed|retry|reporters?|outputFile(\..*)?|coverage(\..*)?|run|watch|update|ui|passWithNoTests))$/,
};

exports.program = 'vitest';
exports.verb = ['run'];
exports.kept = (words, without) => without(words, FLAGS);

exports.rewrite = (words, { report, plan, script, literal, without }) => {
  if (/^(list|init|bench|-[hv]|--help|--version)$/.test(words[0] || '')) return null;
  const hasOwn = words.some((word) => /^--reporters?(=|$)/.test(word));
  globalThis.whyred = { report, script, restores: !plan && !hasOwn };
  const reporter = `--reporter=${path.join(__dirname, 'vitest-reporter.mjs')}`;
  if (!plan) {
    const end = words.includes('--') ? words.indexOf('--') : words.length;
    return [...words.slice(0, end), reporter, ...words.slice(end)];
  }
  const titles = plan.tests.map((test) => test.names.map(literal).join('( >)? '));
  const byTitle = titles.every(Boolean) ? [`--testNamePattern=(^ ?|\\.[cm]?[jt]sx?( >)? )(${titles.join('|')})$`] : [];
  const files = new Set(plan.tests.map((test) => test.file).filter(Boolean));
  return ['run', ...files, reporter, ...byTitle, '--retry=0', '--coverage.enabled=false', '--passWithNoTests', ...without(words, FLAGS)];
};
