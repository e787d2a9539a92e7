import { call, write } from './api.js';
import { edit } from './editor.js';
import { COLUMNS, render } from './render.js';
import './search.js';

const state = { cards: [], labels: {} };
const board = document.querySelector('main');
const complain = (error) => (document.querySelector('[role=alert]').textContent = error.message);
const cardAt = (node) => state.cards.find((c) => c.id === Number(node.closest('.card')?.dataset.id));

async function move(card, step) {
  const from = card.column;
  const column = COLUMNS[COLUMNS.indexOf(from) + step];
  if (!column) return;
  card.column = column;
  render(state);
  try {
    await write('PATCH', `cards/${card.id}`, { column });
  } catch (error) {
    card.column = from;
    render(state);
    complain(error);
  }
}

board.addEventListener('keydown', (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const card = cardAt(event.target);
  if (card && step) move(card, step);
});

board.addEventListener('click', (event) => {
  const card = cardAt(event.target);
  if (card) edit(card, () => render(state));
});

document.querySelector('#new').addEventListener('submit', async (event) => {
  event.preventDefault();
  const title = event.target.text.value;
  event.target.reset();
  try {
    state.cards.push(await write('POST', 'cards', { title }));
    render(state);
  } catch (error) {
    complain(error);
  }
});

async function start() {
  [state.cards, state.labels] = await Promise.all([call('GET', 'cards'), call('GET', 'labels')]);
  render(state);
  document.querySelector('[role=status]').textContent = 'Ready';
}

start().catch(complain);
