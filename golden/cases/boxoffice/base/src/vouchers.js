'use strict';

const fs = require('fs/promises');
const path = require('path');

class Vouchers {
  constructor(dir) {
    this.dir = dir;
    this.locks = new Map();
  }

  fileFor(code) {
    return path.join(this.dir, `${code}.json`);
  }

  async store(code, balance) {
    await fs.writeFile(this.fileFor(code), JSON.stringify({ balance }));
  }

  async balance(code) {
    return JSON.parse(await fs.readFile(this.fileFor(code), 'utf8')).balance;
  }

  /** Takes up to `amount` from the voucher and resolves to what was taken. */
  redeem(code, amount) {
    return this.exclusive(code, async () => {
      const balance = await this.balance(code);
      const taken = Math.min(balance, amount);
      await this.store(code, balance - taken);
      return taken;
    });
  }

  exclusive(code, work) {
    const result = (this.locks.get(code) ?? Promise.resolve()).then(work);
    this.locks.set(code, result.catch(() => {}));
    return result;
  }
}

module.exports = { Vouchers };
