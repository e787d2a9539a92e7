'use strict';

const fs = require('fs/promises');

class Journal {
  constructor(file) {
    this.file = file;
    this.tail = Promise.resolve();
  }

  append(entry) {
    const write = this.tail.then(() => fs.appendFile(this.file, JSON.stringify(entry) + '\n'));
    this.tail = write.catch(() => {});
    return write;
  }

  async entries() {
    try {
      const text = await fs.readFile(this.file, 'utf8');
      return text.split('\n').filter(Boolean).map((line) => JSON.parse(line));
    } catch (err) {
      if (err.code === 'ENOENT') return [];
      throw err;
    }
  }
}

module.exports = { Journal };
