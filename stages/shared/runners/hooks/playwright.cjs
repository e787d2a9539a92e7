// Playwright's arguments, for a plan. Its variable adds a reporter beside the project's own.
'use strict';
const path = require('path');

const FLAGS = {
  switches: /^(-[xu]|--(headed|debug|ui|quiet|forbid-only|fully-parallel|fail-on-flaky-tests|ignore-snapshots|last-failed|no-deps|pass-with-no-tests))$/,
  lists: /^--project$/,
  dropped: /^(-[gjxu]|--(grep|shard|retries|repeat-each|workers|max-failures|(add-)?reporter|last-failed|only-changed|test-list|update-snapshots|ui|debug|pass-with-no-tests))$/,
};
const WITH_PROJECT = new RegExp(`${FLAGS.dropped.source}|^--project$`);

exports.program = 'playwright';
exports.verb = ['test'];
exports.kept = (words, without) => without(words, { ...FLAGS, dropped: WITH_PROJECT });

exports.rewrite = (words, { report, plan, literal, without }) => {
  if (words[0] !== 'test' || words.includes('--list') || process.env.PW_TEST_REPORTER) return null;
  process.env.PW_TEST_REPORTER = path.join(__dirname, 'playwright-reporter.cjs');
  globalThis.whyred = { report };
  if (!plan) return words;
  const titles = plan.tests.map((test) => test.names.map(literal).join('( @\\S+)* '));
  const byTitle = titles.every(Boolean) ? [`--grep=/ (${titles.join('|')})( @\\S+)*$/`] : [];
  const files = new Set(plan.tests.filter((test) => test.file).map((test) => literal(test.file)));
  const projects = [...new Set(plan.tests.map((test) => test.scope))];
  const byProject = projects.every(Boolean) ? projects.map((name) => `--project=${name}`) : [];
  const dropped = byProject.length ? WITH_PROJECT : FLAGS.dropped;
  const rest = without(words.slice(1), { ...FLAGS, dropped });
  return ['test', ...files, ...byTitle, ...byProject, '--retries=0', '--workers=1', '--reporter=line', '--pass-with-no-tests', ...rest];
};
