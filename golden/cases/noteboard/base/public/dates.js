export function isOverdue(card, now = new Date()) {
  if (!card.due || card.column === 'done') return false;
  return card.due < now.toISOString().slice(0, 10);
}

export function dueText(card) {
  return isOverdue(card) ? 'Overdue' : `Due ${card.due}`;
}
