// Seeds what the project draws from `crypto`: ids, bytes, and so the generators that start from those.
// The real function always runs first, so that it checks its arguments.
'use strict';
const crypto = require('crypto');
const { wrap } = require('./disturb-patching.cjs');

// `nextDraw` returns a number from 0 to 1, or undefined for a call that is to stay random.
module.exports = function seedEntropy(nextDraw) {
  let isInside = false; // One of these functions may call another.

  function replace(owner, name, seeded) {
    wrap(owner, name, (call, values) => {
      if (isInside || typeof values.at(-1) === 'function') return call(...values);
      const drawn = nextDraw();
      isInside = true;
      try {
        const real = call(...values);
        return drawn === undefined ? real : seeded(drawn, real, values);
      } finally {
        isInside = false;
      }
    });
  }

  const bytes = (drawn, outputLength) => crypto.createHash('shake256', { outputLength }).update(`${drawn}`).digest();

  function filled(drawn, view) {
    new Uint8Array(view.buffer, view.byteOffset, view.byteLength).set(bytes(drawn, view.byteLength));
    return view;
  }

  function uuid(drawn) {
    const hex = bytes(drawn, 15).toString('hex');
    return hex.replace(/(.{8})(.{4})(.{3})(.{3})/, (_all, a, b, c, d) => `${a}-${b}-4${c}-a${d}-`);
  }

  function integer(drawn, _real, values) {
    const [least, end] = values[1] === undefined ? [0, values[0]] : values;
    return least + Math.floor(drawn * (end - least));
  }

  const web = Object.getPrototypeOf(crypto.webcrypto);
  replace(crypto, 'randomBytes', filled);
  replace(crypto, 'randomInt', integer);
  replace(crypto, 'randomUUID', uuid);
  replace(web, 'randomUUID', uuid);
  replace(web, 'getRandomValues', filled);
};
