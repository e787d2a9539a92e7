import { expect, openBoard, test } from './fixtures.js';

async function add(tab, title) {
  await tab.getByLabel('New card').fill(title);
  await tab.getByLabel('New card').press('Enter');
}

test('explains an empty title', async ({ tab, app }) => {
  await openBoard(tab, app, []);
  await add(tab, ' ');
  await expect(tab.getByRole('alert')).toHaveText('A card needs a title');
});

test('adds a card at the bottom of To do', async ({ tab, app }) => {
  await openBoard(tab, app, ['Order paper']);
  await add(tab, 'Call printer');
  await expect(tab.locator('#todo .title')).toHaveText(['Order paper', 'Call printer']);
});

test('stores a new card on the server', async ({ tab, app, request }) => {
  await openBoard(tab, app, []);
  await add(tab, 'Book venue');
  await expect(tab.getByRole('status')).toHaveText('Saved');
  const cards = await (await request.get('/api/cards')).json();
  expect(cards.map((c) => c.title)).toEqual(['Book venue']);
});
