'use strict';

const { quote } = require('./pricing');

class BoxOffice {
  constructor({ show, holds, payments, journal, outbox }) {
    Object.assign(this, { show, holds, payments, journal, outbox });
  }

  async checkout({ tickets, card, email }) {
    const hold = this.holds.place(tickets.length);
    if (!hold) throw new Error('Not enough seats together');
    const { total } = quote(tickets);
    let charge;
    try {
      charge = await this.payments.charge({ amount: total, card, description: this.show });
    } catch (err) {
      this.holds.release(hold.id);
      throw err;
    }
    this.holds.confirm(hold.id);
    const order = { id: `ORD${hold.id}`, show: this.show, seats: hold.seats, total, charge: charge.id };
    await this.journal.append(order);
    this.outbox.send(order.id, { to: email, subject: `Your tickets for ${this.show}` });
    return order;
  }
}

module.exports = { BoxOffice };
