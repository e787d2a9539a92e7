// Takes a runner's command line apart, by what its hook knows of the flags.
'use strict';

exports.literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

// Each word with the flag that it belongs to, or with '' if it is a file filter. Any flag that is
// not among the `switches` is taken to have a value: at worst, that keeps a filter in place.
function withOwners(words, { switches, lists = /^$/ }) {
  let flag = '';
  const owned = words.map((word) => {
    const owner = word.startsWith('-') ? word.split('=')[0] : flag;
    const goesOn = word.startsWith('-') ? word === owner && !switches.test(word) : lists.test(flag);
    flag = goesOn && word !== '--' ? owner : '';
    return { word, owner };
  });
  return owned.filter(({ word }) => word !== '--');
}

// The words without their file filters, and without the flags that any of the patterns matches.
exports.without = (words, flags, ...dropped) =>
  withOwners(words, flags)
    .filter(({ owner }) => owner && !dropped.some((pattern) => pattern.test(owner)))
    .map(({ word }) => word);

// The words without the flags that any of the patterns matches.
exports.withoutFlags = (words, flags, ...dropped) =>
  withOwners(words, flags)
    .filter(({ owner }) => !dropped.some((pattern) => pattern.test(owner)))
    .map(({ word }) => word);

// The file filters, with the values of the flags that `flags.filters` matches.
exports.filtersIn = (words, flags) =>
  withOwners(words, flags)
    .filter(({ word, owner }) => !owner || (flags.filters && flags.filters.test(owner) && word !== owner))
    .map(({ word }) => word.replace(/^--[\w-]+=/, ''));

// The plan's files that the user's own filters let through, or null if the plan does not name all.
exports.chosenFiles = (plan, filters, admits) => {
  const files = [...new Set(plan.tests.map((test) => test.file))];
  if (!files.every(Boolean)) return null;
  return files.filter((file) => !filters.length || filters.some((filter) => admits(filter, file)));
};

// Jest and Playwright take a filter that is no valid pattern for one that matches everything.
exports.matches = (pattern, text) => {
  try {
    return new RegExp(pattern, 'i').test(text);
  } catch (error) {
    return true;
  }
};

// A filter that no file matches. With no filter at all, a runner would run every file.
exports.NO_FILE = 'whyred-chose-no-file';
