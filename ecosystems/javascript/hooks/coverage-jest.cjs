// Jest loads this before each file of tests, and gives it a copy of the real `process`.
'use strict';
const switchTo = process[Symbol.for('whyred.coverage')];

if (switchTo && globalThis.beforeEach) {
  beforeEach(() => {
    const { testPath, currentTestName } = expect.getState();
    switchTo(testPath, currentTestName);
  });
  afterEach(() => {
    switchTo();
  });
}
