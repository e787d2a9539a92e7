'use strict';

const { quote, ticketPrice } = require('../src/pricing');
const { barcode, verify, curtainTime } = require('../src/tickets');

describe('pricing', () => {
  test('takes a quarter off for concessions', () => {
    expect(ticketPrice({ band: 'circle', concession: true })).toBe(2363);
  });

  test('adds a fee to each ticket', () => {
    expect(quote([{ band: 'stalls' }, { band: 'gallery' }])).toEqual({ subtotal: 6000, fee: 300, total: 6300 });
  });

  test('quotes for a coach party', () => {
    expect(quote(Array(12).fill({ band: 'gallery' })).total).toBe(22200);
  });

  test('rejects an unknown band', () => {
    expect(() => ticketPrice({ band: 'roof' })).toThrow(RangeError);
  });
});

describe('tickets', () => {
  test('accepts its own barcode', () => {
    expect(verify(barcode('ORD1', 'A1'))).toBe(true);
  });

  test('refuses a barcode moved to another seat', () => {
    expect(verify(barcode('ORD1', 'C4').replace('C4', 'A1'))).toBe(false);
  });

  test('prints a winter curtain time', () => {
    expect(curtainTime('2026-01-16T19:30:00Z')).toBe('19:30');
  });
});
