'use strict';

const { EventEmitter } = require('events');
const { loadConfig } = require('./config');

class Holds extends EventEmitter {
  constructor(seatMap, { holdMs } = loadConfig()) {
    super();
    this.seatMap = seatMap;
    this.holdMs = holdMs;
    this.active = new Map();
    this.nextId = 1;
  }

  place(count) {
    const seats = this.seatMap.bestAvailable(count);
    if (!seats) return null;
    const id = this.nextId++;
    const timer = setTimeout(() => this.release(id), this.holdMs).unref();
    this.seatMap.mark(seats, 'held');
    this.active.set(id, { seats, timer });
    return { id, seats };
  }

  confirm(id) {
    const hold = this.active.get(id);
    if (!hold) throw new Error(`Hold ${id} has lapsed`);
    clearTimeout(hold.timer);
    this.active.delete(id);
    this.seatMap.mark(hold.seats, 'sold');
  }

  release(id) {
    const hold = this.active.get(id);
    if (!hold) return;
    clearTimeout(hold.timer);
    this.active.delete(id);
    this.seatMap.mark(hold.seats, 'free');
    this.emit('released', hold.seats);
  }
}

module.exports = { Holds };
