'use strict';

const fs = require('fs');
const path = require('path');
const { Journal } = require('../src/journal');
const { Vouchers } = require('../src/vouchers');
const { toCsv, exportTakings } = require('../src/takings');
const { scratch } = require('./support');

describe('Journal', () => {
  test('is empty before the first sale', async () => {
    expect(await new Journal(path.join(scratch(), 'sales.log')).entries()).toEqual([]);
  });

  test('replays a sale and its refund', async () => {
    const journal = new Journal(path.join(scratch(), 'sales.log'));
    await Promise.all(['sale', 'exchange', 'refund'].map((type) => journal.append({ type })));
    expect((await journal.entries()).map((entry) => entry.type)).toEqual(['sale', 'exchange', 'refund']);
  });
});

describe('Vouchers', () => {
  test('leaves the change on the voucher', async () => {
    const vouchers = new Vouchers(scratch());
    await vouchers.store('GIFT1', 5000);
    expect(await vouchers.redeem('GIFT1', 1800)).toBe(1800);
    expect(await vouchers.balance('GIFT1')).toBe(3200);
  });

  test('pays no more than the balance', async () => {
    const vouchers = new Vouchers(scratch());
    await vouchers.store('GIFT1', 1000);
    expect(await vouchers.redeem('GIFT1', 1800)).toBe(1000);
  });
});

describe('takings', () => {
  test('quotes awkward titles', () => {
    expect(toCsv([{ id: 'ORD1', show: 'Kiss Me, Kate', total: 4350 }])).toContain('ORD1,"Kiss Me, Kate",43.50');
  });

  test('writes the export', async () => {
    const file = path.join(scratch(), 'takings.csv');
    await exportTakings([{ id: 'ORD1', show: 'Hamlet', total: 1950 }], file);
    expect(fs.readFileSync(file, 'utf8')).toBe('order,show,total\r\nORD1,Hamlet,19.50\r\n');
  });
});
