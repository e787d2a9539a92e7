// Jest's arguments, for a report and for a plan.
'use strict';
const fs = require('fs');

const FLAGS = {
  switches: /^(--no-.*|-[ioub]|--(ci|bail|json|silent|verbose|coverage|collectCoverage|runInBand|forceExit|colors?|watch(All)?|passWithNoTests|detectOpenHandles|logHeapUsage|noStackTrace|onlyChanged|onlyFailures|updateSnapshot|runTestsByPath|findRelatedTests|randomize|expand))$/,
  lists: /^--(projects|selectProjects|ignoreProjects|roots|setupFiles|setupFilesAfterEnv|reporters|testPathPatterns?)$/,
  dropped: /^(-[tiouwb]|--(no-)?(testNamePattern|testPathPatterns?|shard|bail|json|outputFile|reporters|coverage|collectCoverage|runInBand|maxWorkers|watch(All)?|onlyChanged|onlyFailures|changedSince|updateSnapshot|runTestsByPath|findRelatedTests|passWithNoTests))$/,
};

exports.program = 'jest';
exports.verb = [];
exports.kept = (words, without) => without(words, FLAGS);

exports.rewrite = (words, { report, plan, literal, without }) => {
  if (words.some((word) => /^--(listTests|showConfig|clearCache|help|version|init)$/.test(word))) return null;
  const reporting = ['--json', `--outputFile=${report}`];
  if (plan) {
    const titles = plan.tests.map((test) => test.names.map(literal).join(' '));
    const byTitle = titles.every(Boolean) ? [`--testNamePattern=^ ?(${titles.join('|')})$`] : [];
    const files = plan.tests.map((test) => test.file);
    const byPath = files.every(Boolean) ? ['--runTestsByPath', ...new Set(files)] : [];
    return [...byPath, ...reporting, ...byTitle, '--runInBand', '--coverage=false', '--passWithNoTests', ...without(words, FLAGS)];
  }
  if (!words.includes('--json')) return [...words.filter((word) => word !== '--'), ...reporting];
  // The command has a report of its own: in a file, or else in its output.
  const [, theirs] = /\0--outputFile[=\0]([^\0]+)/.exec(`\0${words.join('\0')}`) || [];
  const started = Date.now() - 1000;
  process.on('exit', () => {
    if (theirs && fs.existsSync(theirs) && fs.statSync(theirs).mtimeMs > started) fs.copyFileSync(theirs, report);
  });
  return words;
};
