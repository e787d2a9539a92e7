'use strict';

const { once } = require('events');
const fs = require('fs');
const path = require('path');
const { BoxOffice } = require('../src/boxoffice');
const { Holds } = require('../src/holds');
const { Journal } = require('../src/journal');
const { Outbox } = require('../src/outbox');
const { PaymentClient } = require('../src/payments');
const { SeatMap } = require('../src/seatmap');
const { scratch, startGateway } = require('./support');

const pair = { tickets: [{ band: 'stalls' }, { band: 'stalls' }], card: 'card_ok', email: 'patron@example.com' };
let gateway;

function open(show = 'Hamlet') {
  const dir = scratch();
  return new BoxOffice({
    show,
    holds: new Holds(new SeatMap({ A: 4, B: 4 })),
    payments: new PaymentClient(gateway.url),
    journal: new Journal(path.join(dir, 'sales.log')),
    outbox: new Outbox(path.join(dir, 'mail')),
  });
}

beforeEach(async () => {
  gateway = await startGateway();
});
afterEach(() => gateway.close());

describe('checkout', () => {
  test('charges the quoted total', async () => {
    await open().checkout(pair);
    expect(gateway.charges).toMatchObject([{ amount: 8700 }]);
  });

  test('names the show on the card statement', async () => {
    await open('La bohème').checkout(pair);
    expect(gateway.charges[0].description).toBe('La bohème');
  });

  test('records the order', async () => {
    const office = open();
    const order = await office.checkout(pair);
    expect(await office.journal.entries()).toEqual([order]);
  });

  test('frees the seats when the card is declined', async () => {
    const office = open();
    await expect(office.checkout({ ...pair, card: 'card_declined' })).rejects.toMatchObject({ status: 402 });
    expect(office.holds.seatMap.free()).toHaveLength(8);
  });

  test('mails a confirmation', async () => {
    const office = open();
    const spooled = once(office.outbox, 'spooled');
    const order = await office.checkout(pair);
    await spooled;
    const mail = fs.readFileSync(path.join(office.outbox.dir, `${order.id}.eml`), 'utf8');
    expect(mail).toContain('To: patron@example.com');
  });
});
