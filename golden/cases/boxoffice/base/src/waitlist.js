'use strict';

const { EventEmitter } = require('events');

class Waitlist extends EventEmitter {
  constructor(holds) {
    super();
    this.holds = holds;
    this.queue = [];
    holds.on('released', () => this.offer());
  }

  join(email, count) {
    return this.queue.push({ email, count });
  }

  offer() {
    while (this.queue.length) {
      const hold = this.holds.place(this.queue[0].count);
      if (!hold) return;
      this.emit('offer', { email: this.queue.shift().email, seats: hold.seats });
    }
  }
}

module.exports = { Waitlist };
