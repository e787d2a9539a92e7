'use strict';

const { EventEmitter } = require('events');
const fs = require('fs/promises');
const path = require('path');

class Outbox extends EventEmitter {
  constructor(dir) {
    super();
    this.dir = dir;
  }

  send(id, message) {
    this.spool(id, message).then(
      () => this.emit('spooled', id),
      (err) => this.emit('undeliverable', id, err),
    );
  }

  async spool(id, { to, subject }) {
    await fs.mkdir(this.dir, { recursive: true });
    const file = path.join(this.dir, `${id}.eml`);
    await fs.writeFile(`${file}.part`, `To: ${to}\nSubject: ${subject}\n\n`);
    await fs.rename(`${file}.part`, file);
  }
}

module.exports = { Outbox };
