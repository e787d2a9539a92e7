// Writes the part of Jest's JSON report that whyred reads. Jest's own includes the thrown values,
// and so crashes on one that is circular or holds a BigInt.
'use strict';

const textOf = (reason) => (typeof reason === 'string' ? reason : String(reason.stack || reason.message));

const testOf = ({ ancestorTitles, title, status, duration, failureMessages, retryReasons, invocations, location }) => ({
  ...{ ancestorTitles, title, status, duration, invocations, location },
  failureMessages: (failureMessages || []).map(textOf),
  retryReasons: (retryReasons || []).map(textOf),
});

const fileOf = ({ testFilePath, testExecError, numFailingTests, failureMessage, testResults }) => ({
  name: testFilePath,
  status: testExecError || numFailingTests ? 'failed' : 'passed',
  message: failureMessage || (testExecError ? textOf(testExecError) : ''),
  assertionResults: testResults.map(testOf),
});

module.exports = class Reporter {
  onRunComplete(_contexts, results) {
    const { launch } = Reporter;
    launch.guarded(() => {
      const counts = Object.entries(results).filter(([name]) => name.startsWith('num'));
      launch.write('.json', {
        ...Object.fromEntries(counts),
        wasInterrupted: results.wasInterrupted,
        runExecError: results.runExecError && { stack: textOf(results.runExecError) },
        testResults: results.testResults.map(fileOf),
      });
    });
  }
};
