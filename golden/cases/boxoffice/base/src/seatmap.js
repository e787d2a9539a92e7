'use strict';

class SeatMap {
  /** @param rows seats per row, from the stage back, such as { A: 12, B: 14 } */
  constructor(rows) {
    this.rows = rows;
    this.state = new Map();
    for (const [row, size] of Object.entries(rows)) {
      for (let n = 1; n <= size; n++) this.state.set(row + n, 'free');
    }
  }

  mark(seats, state) {
    for (const seat of seats) this.state.set(seat, state);
  }

  free() {
    return [...this.state.keys()].filter((seat) => this.state.get(seat) === 'free');
  }

  bestAvailable(count) {
    for (const [row, size] of Object.entries(this.rows)) {
      let run = [];
      for (let n = 1; n <= size; n++) {
        run = this.state.get(row + n) === 'free' ? [...run, row + n] : [];
        if (run.length === count) return run;
      }
    }
    return null;
  }
}

module.exports = { SeatMap };
