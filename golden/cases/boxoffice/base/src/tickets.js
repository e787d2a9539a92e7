'use strict';

const crypto = require('crypto');
const { loadConfig } = require('./config');

function signature(text) {
  const key = crypto.createSecretKey(Buffer.from(loadConfig().signingKey));
  if (key.symmetricKeySize < 8) throw new RangeError('Invalid key length');
  return crypto.createHmac('sha256', key).update(text).digest('hex').slice(0, 12);
}

function barcode(orderId, seat) {
  return `${orderId}.${seat}.${signature(`${orderId}.${seat}`)}`;
}

function verify(code) {
  const [orderId, seat] = code.split('.');
  return code === barcode(orderId, seat);
}

function curtainTime(iso) {
  const options = { hour: '2-digit', minute: '2-digit', timeZone: loadConfig().zone };
  return new Intl.DateTimeFormat('en-GB', options).format(new Date(iso));
}

module.exports = { barcode, verify, curtainTime };
