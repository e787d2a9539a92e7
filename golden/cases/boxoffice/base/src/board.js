'use strict';

class FoyerBoard {
  constructor(source) {
    this.source = source;
    this.text = '';
    this.asked = 0;
  }

  async refresh() {
    const turn = ++this.asked;
    const left = await this.source.seatsLeft();
    if (turn !== this.asked) return;
    this.text = left === 0 ? 'SOLD OUT' : `${left} seats left`;
  }
}

module.exports = { FoyerBoard };
