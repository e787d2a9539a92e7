// Gives Jest our reporter beside the project's own, and narrows its arguments to a plan.
'use strict';
const Module = require('module');
const path = require('path');
const { NO_FILE, chosenFiles, filtersIn, literal, matches, without } = require('./arguments.cjs');
const Reporter = require('./jest-reporter.cjs');

const FLAGS = {
  switches: /^(--no-.*|-[ioub]|--(ci|bail|json|silent|verbose|coverage|collectCoverage|runInBand|forceExit|colors?|watch(All)?|passWithNoTests|detectOpenHandles|logHeapUsage|noStackTrace|onlyChanged|onlyFailures|updateSnapshot|runTestsByPath|findRelatedTests|randomize|expand|cache|watchman|useStderr|injectGlobals|errorOnDeprecated|testLocationInResults|(clear|reset|restore)Mocks))$/,
  lists: /^--(projects|(select|ignore)Projects|roots|setupFiles(AfterEnv)?|reporters|testPathPatterns?|\w+IgnorePatterns|test(Match|Regex)|module(Paths|Directories|FileExtensions)|coverageReporters)$/,
  filters: /^--testPathPatterns?$/,
};
const BY_TITLE = /^(-t|--testNamePattern)$/;
const INCIDENTAL = /^(-[iouwb]|--(no-)?(testPathPatterns?|shard|bail|json|outputFile|reporters|coverage|collectCoverage|runInBand|maxWorkers|watch(All)?|onlyChanged|onlyFailures|changedSince|updateSnapshot|runTestsByPath|findRelatedTests|passWithNoTests))$/;

exports.program = 'jest';
exports.verb = [];
exports.oldest = '27.0';
exports.manifest = (script) => (script.includes('/react-scripts/') ? 'jest/package.json' : '../package.json');
exports.runsTests = (words) => !words.some((word) => /^(-[hv]|--(listTests|showConfig|clearCache|help|version|init))$/.test(word));
exports.kept = (words) => without(words, FLAGS, INCIDENTAL, BY_TITLE);

const admits = (filter, file) =>
  path.resolve(filter) === file || [file, `./${path.relative('.', file)}`, path.relative('.', file)].some((each) => matches(filter, each));

// Jest still holds a file that is given by its path against the patterns of its configuration.
exports.narrowed = (words, plan) => {
  const titles = plan.tests.map((test) => test.names.map(literal).join(' '));
  const byTitle = titles.every(Boolean) ? [`--testNamePattern=^ ?(${titles.join('|')})$`] : [];
  const filters = words.includes('--findRelatedTests') ? [] : filtersIn(words, FLAGS);
  const files = chosenFiles(plan, filters, admits);
  const byPath = files ? ['--runTestsByPath', ...(files.length ? files : [NO_FILE])] : filters;
  const rest = byTitle.length ? exports.kept(words) : without(words, FLAGS, INCIDENTAL);
  return [...byPath, ...byTitle, '--runInBand', '--coverage=false', '--passWithNoTests', ...rest];
};

// A reporter on the command line would replace those of the configuration, so ours joins them
// once Jest has read that.
exports.reporting = (words, launch) => {
  Reporter.launch = launch;
  const load = Module._load;
  let isFound = false;
  Module._load = function watching(request, parent) {
    const loaded = load.apply(this, arguments);
    if (request === 'jest-config' && !isFound && /@jest[\\/]core[\\/]/.test(parent.filename)) {
      isFound = true;
      if (Module._load === watching) Module._load = load;
      launch.guarded(() => addReporter(loaded, parent, launch));
    }
    return loaded;
  };
  launch.atExit((status) => {
    if (!isFound && !status) throw new Error('this version reads its configuration in an unknown way');
  });
  return words;
};

function addReporter(config, core, launch) {
  const { readConfigs } = config;
  if (!readConfigs) throw new Error('this version reads its configuration in an unknown way');
  config.readConfigs = async (...values) => {
    const found = await readConfigs(...values);
    const read = launch.plan?.coverage ? { ...found, configs: found.configs.map(withCoverage) } : found;
    return launch.guarded(() => withReporter(read, core)) || read;
  };
}

const withCoverage = (project) => ({ ...project, setupFilesAfterEnv: [require.resolve('./coverage-jest.cjs'), ...project.setupFilesAfterEnv] });

// Where the project names no reporters Jest chooses them itself, and ours follows its summary.
function withReporter(read, core) {
  const { reporters } = read.globalConfig;
  if (reporters) {
    const all = [...reporters, [require.resolve('./jest-reporter.cjs'), {}]];
    return { ...read, globalConfig: Object.freeze({ ...read.globalConfig, reporters: all }) };
  }
  const summary = core.require('@jest/reporters').SummaryReporter.prototype;
  const { onRunComplete } = summary;
  summary.onRunComplete = function (...values) {
    new Reporter().onRunComplete(...values);
    return onRunComplete.apply(this, values);
  };
  return read;
}
