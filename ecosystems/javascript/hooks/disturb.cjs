// Disturbs a Node process so that a flaky test fails. `schemas/disturbance.py` defines the value.
// Each of the `disturb-*.cjs` files patches Node only if the disturbance has a part for it.
'use strict';
const fs = require('fs');
const { syncBuiltinESMExports } = require('module');
const path = require('path');

// These processes only start those in which the tests run.
const STARTERS = /\/(npm|pnpm|yarn|corepack|turbo|nx)\/(bin|dist)\/|\/vitest\/(vitest\.mjs|dist\/cli\.js)$|\/(@playwright\/test|playwright)\/cli\.js$/;

function read() {
  const { WHYRED_HOOK_PLAN: plan, WHYRED_HOOK_DISTURBANCE: given, WHYRED_HOOK_COPY: copy, WHYRED_HOOK_ROOT: root } = process.env;
  const disturbance = plan ? fs.existsSync(plan) && JSON.parse(fs.readFileSync(plan, 'utf8')).disturbance : JSON.parse(given);
  if (!Object.keys(disturbance || {}).length) return null;
  return { pauses: [], patience: 1, ...disturbance, root: fs.realpathSync((plan ? copy : root) || '.') };
}

module.exports = function disturb(given) {
  const disturbance = read();
  if (!disturbance) return;
  const { pauses, patience, seed, clock, zone, wait, records, root } = disturbance;
  if (zone) process.env.TZ = zone;
  if (wait) require('./disturb-wait.cjs')(path.join(root, wait.path), wait.seconds);
  const script = fs.existsSync(given) ? fs.realpathSync(given).replace(/\\/g, '/') : '';
  if (STARTERS.test(script) && require('worker_threads').isMainThread) return;
  const stack = new (require('./disturb-stack.cjs'))(root);
  const sites = new (require('./disturb-sites.cjs').Sites)(disturbance);
  const hasSites = records || pauses.length;
  if (hasSites) require('./disturb-io.cjs')(stack, sites);
  if (hasSites && /\/playwright\/lib\//.test(script)) require('./disturb-requests.cjs')(stack, sites);
  if (hasSites || patience > 1) require('./disturb-timers.cjs')(stack, sites, patience);
  if (hasSites || patience > 1 || clock) require('./disturb-clock.cjs')(stack, sites, disturbance);
  if (records || seed !== undefined) require('./disturb-random.cjs')(stack, sites, disturbance);
  syncBuiltinESMExports();
};
