export const COLUMNS = ['todo', 'doing', 'done'];
export const LABELS = { ops: 'Ops', idea: 'Idea' };
const DOING_LIMIT = 3;

export function refuse(status, message) {
  return Object.assign(new Error(message), { status });
}

export function cleanTitle(raw) {
  const title = String(raw ?? '').trim();
  if (!title) throw refuse(422, 'A card needs a title');
  if (title.length > 80) throw refuse(422, 'That title is too long');
  return title;
}

export function checkMove(cards, card, column) {
  if (!COLUMNS.includes(column)) throw refuse(422, 'No such column');
  const others = cards.filter((c) => c.column === column && c.id !== card.id);
  if (column === 'doing' && others.length >= DOING_LIMIT) throw refuse(409, 'Doing is full');
}
