// Writes the part of Playwright's JSON report that whyred reads. Its own would take the place of
// the project's, since one variable names the file for both.
'use strict';
const path = require('path');

const printed = (chunks) => chunks.map((chunk) => ({ text: String(chunk) }));
const thrown = ({ message, stack, value, location }) => ({ message, stack, value, location });

const specOf = (test) => ({
  title: test.title,
  line: test.location.line,
  tests: [
    {
      status: test.outcome(),
      expectedStatus: test.expectedStatus,
      projectName: test.parent.project().name,
      results: test.results.map(({ status, workerIndex, duration, startTime, errors, stdout, stderr }) => ({
        ...{ status, workerIndex, duration, startTime },
        ...{ errors: errors.map(thrown), stdout: printed(stdout), stderr: printed(stderr) },
      })),
    },
  ],
});

const suiteOf = (suite) => ({ title: suite.title, specs: suite.tests.map(specOf), suites: suite.suites.map(suiteOf) });

module.exports = class Reporter {
  constructor() {
    this.errors = [];
    delete process.env.PW_TEST_REPORTER;
  }

  printsToStdio() {
    return false;
  }

  onBegin(config, suite) {
    Object.assign(this, { config, root: suite });
  }

  onError(error) {
    this.errors.push(error);
  }

  onEnd() {
    const [{ config, root, errors }, { launch }] = [this, Reporter];
    launch.guarded(() => {
      const rootDir = config && config.rootDir;
      const files = root ? root.suites.flatMap((project) => project.suites) : [];
      const suites = files.map((file) => ({ ...suiteOf(file), file: path.relative(rootDir, file.location.file) }));
      launch.write('.json', { config: { rootDir }, suites, errors: errors.map(thrown) });
    });
  }
};
