// Works out the words with which a user can start a runner again.
'use strict';
const fs = require('fs');
const path = require('path');

// The script that the package manager ran, if more arguments would go straight to the runner.
function ownScript(program) {
  const { npm_lifecycle_event: name, npm_package_json: manifest } = process.env;
  if (!name || manifest !== path.resolve('package.json') || !fs.existsSync(manifest)) return null;
  const text = (require(manifest).scripts || {})[name] || '';
  const [, words] = new RegExp(`^(?:cross-env )?(?:\\w+=[\\w./=-]* )*${program}((?: [\\w./:=@-]+)*)$`).exec(text) || [];
  return words === undefined ? null : { name, words: words.split(' ').slice(1) };
}

// The words that start the runner as the user did, with all flags but those that choose tests or shape the output.
module.exports = function restart(script, words, { program, verb, kept }) {
  const [manager] = /^(pnpm|yarn|npm)(?=\/)/.exec(process.env.npm_config_user_agent || '') || [];
  const flags = kept(words);
  if (script.includes('/react-scripts/')) return ['npx', 'react-scripts', 'test', '--watchAll=false', ...flags];
  if (process.execArgv.length) return ['node', ...process.execArgv, path.relative('.', process.argv[1]), ...verb, ...flags];
  const own = manager && ownScript(program);
  const ownFlags = own && own.words.slice(verb.includes(own.words[0]) ? 1 : 0);
  if (own && ownFlags.every((word, n) => word === flags[n])) {
    const run = own.name === 'test' ? ['test'] : ['run', own.name];
    const more = [...(own.words.length ? [] : verb), ...flags.slice(ownFlags.length)];
    return [manager, ...run, ...(manager === 'npm' ? ['--'] : []), ...more];
  }
  return [...({ pnpm: ['pnpm', 'exec'], yarn: ['yarn'] }[manager] || ['npx']), program, ...verb, ...flags];
};
