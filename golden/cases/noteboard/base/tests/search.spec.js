import { expect, openBoard, test } from './fixtures.js';

const CARDS = ['Send invoice', 'Fix login', 'Q&A session', 'Tidy wiki'];

test('ignores case', async ({ tab, app }) => {
  await openBoard(tab, app, CARDS);
  await tab.getByLabel('Search').fill('WIKI');
  await expect(tab.locator('.match')).toHaveText(['Tidy wiki']);
});

test('finds a title with punctuation', async ({ tab, app }) => {
  await openBoard(tab, app, [...CARDS, 'Request quote']);
  await tab.getByLabel('Search').fill('Q&A');
  await expect(tab.locator('.match')).toHaveText(['Q&A session']);
});

test('narrows the matches while typing', async ({ tab, app }) => {
  await openBoard(tab, app, CARDS);
  await tab.getByLabel('Search').pressSequentially('in');
  await expect(tab.locator('#matches')).toHaveAttribute('aria-busy', 'false');
  await expect(tab.locator('.match')).toHaveText(['Send invoice', 'Fix login']);
});
