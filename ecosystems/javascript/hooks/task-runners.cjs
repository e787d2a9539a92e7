// Gets the hooks past Turborepo and Nx, which cache a task's result and may hide variables from it.
'use strict';
const { spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');

// An experiment runs each task anew, and starts no daemon and asks no server.
const IN_EXPERIMENTS = {
  turbo: { TURBO_FORCE: 'true', TURBO_DAEMON: 'false', TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' },
  nx: { NX_SKIP_NX_CACHE: 'true', NX_SKIP_REMOTE_CACHE: 'true', NX_NO_CLOUD: 'true', NX_DAEMON: 'false', NX_ISOLATE_PLUGINS: 'false' },
};
const TURBO_CACHE_VARIABLES = ['TURBO_CACHE', 'TURBO_REMOTE_ONLY', 'TURBO_REMOTE_CACHE_READ_ONLY', 'TURBO_TOKEN'];
const TURBO_CACHE_FLAG = /^--(cache|force|remote-only|remote-cache-read-only|no-cache|daemon|token)(=|$)/;
const OURS = /^WHYRED_HOOK_(?!PID)/;
const OF_THE_SANDBOX = /^(TMPDIR|p?npm_config_(dry_run|verify_deps_before_run)|PIP_DRY_RUN|UV_NO_SYNC|PYTHON(PYCACHEPREFIX|HASHSEED)|CARGO_(TARGET_DIR|NET_OFFLINE))$/;
const SETTINGS = ['turbo.json', 'turbo.jsonc', 'nx.json', 'project.json'];

module.exports = function passThrough(launch, { stepOut, removeAdditions }) {
  const { env } = process;
  if (env.WHYRED_HOOK_PLAN) {
    Object.assign(env, IN_EXPERIMENTS[launch.runner]);
    if (launch.runner === 'turbo') dropCacheSettings();
  } else {
    const hashed = hashedVariables();
    if (hashed.test('PATH')) {
      stepOut();
      throw new Error('PATH is a part of its cache keys, and the hook would change them');
    }
    removeAdditions((name) => hashed.test(name)); // The stand-ins on the PATH set these again for each task.
  }
  if (launch.runner === 'turbo' && process.platform !== 'win32') carryVariables();
};

function dropCacheSettings() {
  for (const name of TURBO_CACHE_VARIABLES) delete process.env[name];
  const end = process.argv.includes('--') ? process.argv.indexOf('--') : Infinity;
  const isValue = (word, before) => /^--(cache|token)$/.test(before) || (TURBO_CACHE_FLAG.test(before) && /^(true|false)$/.test(word));
  process.argv = process.argv.filter((word, n, all) => n >= end || !(TURBO_CACHE_FLAG.test(word) || isValue(word, all[n - 1])));
}

// A pattern for the names of the variables that are a part of any task's cache key.
function hashedVariables() {
  const listed = spawnSync('git', ['ls-files', '-z', '--', ...SETTINGS.map((name) => `:(top,glob)**/${name}`)], { encoding: 'utf8' });
  const files = [...SETTINGS, ...(listed.stdout || '').split('\0')].filter((file) => fs.existsSync(file));
  const lists = files.flatMap((file) => [...fs.readFileSync(file, 'utf8').matchAll(/"(?:env|globalEnv)"\s*:\s*(\[[^\]]*|"[^"]*")/g)]);
  const names = lists.flatMap(([, list]) => list.match(/(?<=")[\w*]+(?=")/g) || []);
  return new RegExp(`^(${names.join('|').replace(/\*/g, '.*')})$`);
}

// Turborepo gives a task the PATH, but none of our variables. So a `node` at its front sets them
// again, and then steps off it. A task starts with the package manager, which Node runs.
function carryVariables() {
  const { env } = process;
  const quoted = (text) => `'${text.replace(/'/g, "'\\''")}'`;
  const folder = fs.mkdtempSync(path.join(path.dirname(env.WHYRED_HOOK_REPORTS), 'turbo-'));
  const carried = Object.keys(env).filter((name) => OURS.test(name) || (env.WHYRED_HOOK_PLAN && OF_THE_SANDBOX.test(name)));
  const lines = [
    fs.existsSync('/bin/bash') ? '#!/bin/bash -p' : '#!/bin/sh',
    ...carried.map((name) => `export ${name}=${quoted(env[name])}`),
    `here=${quoted(`${folder}:`)}`,
    'PATH=${PATH%%"$here"*}${PATH#*"$here"}',
    'exec node "$@"',
  ];
  fs.writeFileSync(path.join(folder, 'node'), lines.join('\n'), { mode: 0o755 });
  env.PATH = `${folder}:${env.PATH}`;
}
