'use strict';

const BANDS = { stalls: 4200, circle: 3150, gallery: 1800 };
const FEE = 150;
const FEE_CAP = 600;

function ticketPrice({ band, concession }) {
  if (!(band in BANDS)) throw new RangeError(`Unknown band: ${band}`);
  return concession ? Math.round(BANDS[band] * 0.75) : BANDS[band];
}

function quote(tickets) {
  const subtotal = tickets.reduce((sum, ticket) => sum + ticketPrice(ticket), 0);
  const fee = Math.min(tickets.length * FEE, FEE_CAP);
  return { subtotal, fee, total: subtotal + fee };
}

module.exports = { quote, ticketPrice };
