// Writes Vitest's JSON report, with the errors of hooks and the unhandled ones, which its own omits.
import fs from 'node:fs';
import { createRequire } from 'node:module';

const { report, script, restores } = globalThis.whyred;
const STATUSES = { pass: 'passed', fail: 'failed' };

const isOurs = (reporter) => /vitest-reporter\.mjs$/.test(String([reporter].flat()[0]));
const errorsOf = (task) => (task.result?.errors ?? []).map(textOf);
const textOf = (error) => {
  const stack = String(error.stack ?? '');
  const message = `${error.name ?? 'Error'}: ${error.message}`;
  return stack.includes(error.message) ? stack : `${message}\n${stack.slice(stack.indexOf('\n') + 1)}`;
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

export default class {
  async onInit(vitest) {
    this.vitest = vitest;
    if (restores) await this.restore();
  }

  // A reporter on the command line replaces those of the configuration, so bring them back.
  async restore() {
    const { vitest } = this;
    const resolve = createRequire(script).resolve;
    const load = async (name) => (await import(/* @vite-ignore */ resolve(name))).ReportersMap;
    const builtIn = (await load('vitest/node').catch(() => null)) ?? (await load('vitest/reporters'));
    const configured = await this.configured(resolve).catch(() => []);
    const usual = process.env.GITHUB_ACTIONS === 'true' ? ['default', 'github-actions'] : ['default'];
    for (const each of configured.length ? configured : usual) {
      const [name, options = {}] = [each].flat();
      const custom = async () => {
        const id = name === 'html' ? '@vitest/ui/reporter' : name.replace(/^\.(?=\.?\/)/, `${vitest.config.root}/.`);
        return (await (vitest.import ? vitest.import(id) : vitest.runner.executeId(id))).default;
      };
      const reporter = typeof name === 'string' ? new (builtIn[name] ?? (await custom()))(options) : name;
      vitest.reporters.push(reporter);
      await reporter.onInit?.(vitest);
    }
  }

  // From Vitest 5, the resolved configuration has only this reporter, so the file is read again.
  async configured(resolve) {
    const { test, configFile, mode, root } = (this.vitest.vite ?? this.vitest.server).config;
    let reporters = [test?.reporters ?? []].flat();
    if (reporters.some(isOurs) && configFile) {
      const { loadConfigFromFile } = await import(/* @vite-ignore */ resolve('vite'));
      const { config } = await loadConfigFromFile({ command: 'serve', mode }, configFile, root, 'silent');
      reporters = [config.test?.reporters ?? []].flat();
    }
    return reporters.filter((each) => !isOurs(each));
  }

  onTestRunEnd(_modules, errors) {
    const [unhandled] = errors ?? [];
    const testResults = this.vitest.state.getFiles().map(resultOf);
    const runExecError = unhandled && { stack: textOf(unhandled) };
    fs.writeFileSync(report, JSON.stringify({ testResults, runExecError }));
    const graphs = (this.vitest.projects ?? []).map((project) => (project.vite ?? project.server)?.moduleGraph);
    const loaded = graphs.flatMap((graph) => [...(graph?.fileToModulesMap?.keys() ?? [])]);
    fs.writeFileSync(report.replace(/json$/, 'ran'), JSON.stringify(Object.fromEntries(loaded.map((file) => [file, []]))));
  }

  onFinished(files, errors) {
    this.onTestRunEnd(files, errors); // up to Vitest 2
  }
}
