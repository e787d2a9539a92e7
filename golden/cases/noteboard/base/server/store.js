import fs from 'node:fs/promises';
import { checkMove, cleanTitle, refuse } from './rules.js';

export class Store {
  constructor(journal) {
    this.journal = journal;
    this.load([]);
  }

  load(cards) {
    this.lastId = 0;
    this.cards = cards.map((card) => ({ id: ++this.lastId, column: 'todo', ...card }));
  }

  find(id) {
    const card = this.cards.find((c) => c.id === id);
    if (!card) throw refuse(404, 'No such card');
    return card;
  }

  search(text) {
    const needle = text.toLowerCase();
    return this.cards.filter((c) => c.title.toLowerCase().includes(needle));
  }

  async add({ title }) {
    const card = { id: ++this.lastId, column: 'todo', title: cleanTitle(title) };
    this.cards.push(card);
    return this.record(card);
  }

  async update(id, patch) {
    const card = this.find(id);
    if ('column' in patch) checkMove(this.cards, card, patch.column);
    if ('title' in patch) card.title = cleanTitle(patch.title);
    if ('column' in patch) card.column = patch.column;
    return this.record(card);
  }

  async record(card) {
    await fs.appendFile(this.journal, JSON.stringify(card) + '\n');
    return card;
  }
}
