// Gives Playwright our reporter beside the project's own, and narrows its arguments to a plan.
'use strict';
const { NO_FILE, chosenFiles, filtersIn, literal, matches, without } = require('./arguments.cjs');

const FLAGS = {
  switches: /^(-[xu]|--(headed|debug|ui|quiet|forbid-only|fully-parallel|fail-on-flaky-tests|ignore-snapshots|last-failed|no-deps|pass-with-no-tests))$/,
  lists: /^--project$/,
};
const BY_TITLE = /^(-g|--grep)$/;
const BY_PROJECT = /^--project$/;
const INCIDENTAL = /^(-[jxu]|--(shard|retries|repeat-each|workers|max-failures|(add-)?reporter|last-failed|only-changed|test-list|update-snapshots|ui|debug|pass-with-no-tests))$/;

exports.program = 'playwright';
exports.verb = ['test'];
exports.oldest = '1.40';
exports.manifest = () => './package.json';
exports.runsTests = (words) => words[0] === 'test' && !words.some((word) => /^(-h|--help|--list)$/.test(word));
exports.kept = (words) => without(words, FLAGS, INCIDENTAL, BY_TITLE, BY_PROJECT);

const admits = (filter, file) => matches(filter.replace(/(:\d+){1,2}$/, '').replace(/^\/(.*)\/[gi]*$/, '$1'), file);

exports.narrowed = ([, ...words], plan) => {
  const titles = plan.tests.map((test) => test.names.map(literal).join('( @\\S+)* '));
  const byTitle = titles.every(Boolean) ? [`--grep=/ (${titles.join('|')})( @\\S+)*$/`] : [];
  const filters = filtersIn(words, FLAGS);
  const files = chosenFiles(plan, filters, admits);
  const byPath = files ? [NO_FILE, ...files.map((file) => `${literal(file)}$`)] : filters;
  const projects = [...new Set(plan.tests.map((test) => test.scope))];
  const byProject = projects.every(Boolean) ? projects.map((name) => `--project=${name}`) : [];
  const replaced = [...(byTitle.length ? [BY_TITLE] : []), ...(byProject.length ? [BY_PROJECT] : [])];
  const rest = without(words, FLAGS, INCIDENTAL, ...replaced);
  return ['test', ...byPath, ...byTitle, ...byProject, '--retries=0', '--workers=1', '--reporter=line', '--pass-with-no-tests', ...rest];
};

exports.reporting = (words, launch) => {
  if (process.env.PW_TEST_REPORTER) throw new Error('PW_TEST_REPORTER already names another reporter');
  require('./playwright-reporter.cjs').launch = launch;
  process.env.PW_TEST_REPORTER = require.resolve('./playwright-reporter.cjs');
  launch.atExit((status) => {
    if (process.env.PW_TEST_REPORTER && !status) throw new Error('this version did not load our reporter');
  });
  return words;
};
