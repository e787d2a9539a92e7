// Writes Vitest's JSON report, with the errors of hooks and the unhandled ones, which its own omits.
'use strict';
const { createRequire } = require('module');
const path = require('path');
const { pathToFileURL } = require('url');

const FILE = path.join(__dirname, 'vitest-entry.mjs');
const STATUSES = { pass: 'passed', fail: 'failed' };

const isOurs = (reporter) => [reporter].flat()[0] === FILE;
const loadBeside = (script, name) => import(pathToFileURL(createRequire(script).resolve(name)).href);
const errorsOf = (task) => (task.result?.errors ?? []).map(textOf);
const textOf = (error) => {
  const stack = String(error.stack ?? '');
  const message = `${error.name ?? 'Error'}: ${error.message}`;
  const text = stack.includes(error.message) ? stack : `${message}\n${stack.slice(stack.indexOf('\n') + 1)}`;
  return typeof error.diff === 'string' ? `${text}\n\n${error.diff}` : text; // A snapshot's message has no values.
};
const within = (task, groups) =>
  (task.tasks ?? []).flatMap((each) => [[each, groups], ...within(each, [...groups, each.name])]);

function resultOf(file) {
  const tasks = within(file, []);
  const suites = [file, ...tasks.map(([task]) => task).filter((task) => task.tasks)];
  return {
    name: file.filepath,
    status: STATUSES[file.result?.state] ?? 'passed',
    message: suites.flatMap(errorsOf)[0] ?? '',
    assertionResults: tasks
      .filter(([task]) => !task.tasks)
      .map(([task, groups]) => ({
        ancestorTitles: groups,
        title: task.name,
        status: STATUSES[task.result?.state] ?? 'skipped',
        duration: task.result?.duration,
        failureMessages: errorsOf(task),
      })),
  };
}

// A reporter on the command line replaces those of the configuration, so this brings them back.
async function restoreReporters(vitest, script) {
  const builtInOf = async (name) => (await loadBeside(script, name)).ReportersMap;
  const builtIn = (await builtInOf('vitest/node').catch(() => null)) ?? (await builtInOf('vitest/reporters'));
  const custom = async (name) => {
    const id = name === 'html' ? '@vitest/ui/reporter' : name.replace(/^\.(?=\.?\/)/, `${vitest.config.root}/.`);
    return (await (vitest.import ? vitest.import(id) : vitest.runner.executeId(id))).default;
  };
  const configured = await configuredReporters(vitest, script);
  for (const each of configured.length ? configured : await usualReporters(builtIn, script)) {
    const [name, options = {}] = [each].flat();
    const reporter = typeof name === 'string' ? new (builtIn[name] ?? (await custom(name)))(options) : name;
    vitest.reporters.push(reporter);
    await reporter.onInit?.(vitest);
  }
}

// From Vitest 5, the resolved configuration has only our reporter, so the file is read again.
async function configuredReporters(vitest, script) {
  const { test, configFile, mode, root } = (vitest.vite ?? vitest.server).config;
  let reporters = [test?.reporters ?? []].flat();
  if (reporters.some(isOurs) && configFile) {
    const { loadConfigFromFile } = await loadBeside(script, 'vite');
    const { config } = await loadConfigFromFile({ command: 'serve', mode }, configFile, root, 'silent');
    reporters = [config.test?.reporters ?? []].flat();
  }
  return reporters.filter((each) => !isOurs(each));
}

// Vitest 4.1 and later are terse for a coding agent, and 1.2 has no reporter for GitHub.
async function usualReporters(builtIn, script) {
  const isTerse = builtIn.agent && (await loadBeside(script, 'std-env').catch(() => ({}))).isAgent;
  const annotates = builtIn['github-actions'] && process.env.GITHUB_ACTIONS === 'true';
  return [isTerse ? 'agent' : 'default', ...(annotates ? ['github-actions'] : [])];
}

module.exports = class Reporter {
  static FILE = FILE;

  async onInit(vitest) {
    this.vitest = vitest;
    const added = process.argv.indexOf(`--reporter=${FILE}`);
    if (added >= 0) process.argv.splice(added, 1);
    if (Reporter.restores) await Reporter.launch.guarded(() => restoreReporters(vitest, Reporter.script));
  }

  onTestRunEnd(_modules, errors) {
    const [{ vitest }, { launch }] = [this, Reporter];
    launch.guarded(() => {
      const [unhandled] = errors ?? [];
      const runExecError = unhandled && { stack: textOf(unhandled) };
      launch.write('.json', { testResults: vitest.state.getFiles().map(resultOf), runExecError });
      const graphs = (vitest.projects ?? []).map((project) => (project.vite ?? project.server)?.moduleGraph);
      const loaded = graphs.flatMap((graph) => [...(graph?.fileToModulesMap?.keys() ?? [])]);
      launch.write('.ran', Object.fromEntries(loaded.map((file) => [file, []])));
    });
  }

  onFinished(files, errors) {
    this.onTestRunEnd(files, errors); // up to Vitest 2
  }
};
