import { expect, test } from './fixtures.js';

test.beforeEach(({ app }) => {
  app.store.load([{ title: 'Order paper' }, ...['A', 'B', 'C'].map((title) => ({ title, column: 'doing' }))]);
});

test('lists every card', async ({ request }) => {
  expect(await (await request.get('/api/cards')).json()).toHaveLength(4);
});

test('trims a new title', async ({ request }) => {
  const response = await request.post('/api/cards', { data: { title: '  Call printer ' } });
  expect(await response.json()).toMatchObject({ title: 'Call printer', column: 'todo' });
});

test('refuses a title of 81 characters', async ({ request }) => {
  const response = await request.post('/api/cards', { data: { title: 'x'.repeat(81) } });
  expect(response.status()).toBe(422);
});

test('refuses an unknown column', async ({ request }) => {
  const response = await request.patch('/api/cards/1', { data: { column: 'later' } });
  expect(response.status()).toBe(422);
});

test('refuses a fourth card in Doing', async ({ request }) => {
  const response = await request.patch('/api/cards/1', { data: { column: 'doing' } });
  expect(response.status()).toBe(409);
});

test('accepts a whole card sent back with a new title', async ({ request }) => {
  const response = await request.patch('/api/cards/2', { data: { title: 'A2', column: 'doing' } });
  expect(await response.json()).toEqual({ id: 2, title: 'A2', column: 'doing' });
});

test('answers 404 for a missing card', async ({ request }) => {
  const response = await request.patch('/api/cards/99', { data: { title: 'Z' } });
  expect(response.status()).toBe(404);
});
