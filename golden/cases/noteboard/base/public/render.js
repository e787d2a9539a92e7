import { dueText } from './dates.js';

export const COLUMNS = ['todo', 'doing', 'done'];

export function el(tag, className, textContent = '') {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function cardNode(card, labels) {
  const node = el('li', 'card');
  node.dataset.id = card.id;
  node.append(el('button', 'title', card.title));
  if (labels[card.label]) node.append(el('span', 'label', labels[card.label]));
  if (card.due) node.append(el('span', 'due', dueText(card)));
  return node;
}

export function render({ cards, labels }) {
  const focused = document.activeElement.closest('.card')?.dataset.id;
  for (const column of COLUMNS) {
    const nodes = cards.filter((c) => c.column === column).map((c) => cardNode(c, labels));
    document.querySelector(`#${column} ul`).replaceChildren(...nodes);
  }
  if (focused) document.querySelector(`[data-id="${focused}"] .title`)?.focus();
}
