'use strict';

const ms = require('ms');

function loadConfig(env = process.env) {
  return {
    holdMs: ms(env.HOLD_TIME || '10m'),
    zone: env.VENUE_ZONE || 'Europe/London',
    signingKey: env.TICKET_SIGNING_KEY,
  };
}

module.exports = { loadConfig };
