import { expect, openBoard, test } from './fixtures.js';

test('moves a card to Doing', async ({ tab, app }) => {
  await openBoard(tab, app, ['Order paper']);
  await tab.getByText('Order paper').press('ArrowRight');
  await expect(tab.locator('#doing .title')).toHaveText(['Order paper']);
  await expect(tab.getByRole('status')).toHaveText('Saved');
});

test('puts a card back when Doing is full', async ({ tab, app }) => {
  await openBoard(tab, app, ['Order paper', ...['A', 'B', 'C'].map((title) => ({ title, column: 'doing' }))]);
  await tab.getByText('Order paper').press('ArrowRight');
  await expect(tab.getByRole('alert')).toHaveText('Doing is full');
  await expect(tab.locator('#todo .title')).toHaveText(['Order paper']);
});

test('a card taken to Done is there after a reload', async ({ tab, app }) => {
  await openBoard(tab, app, ['Order paper']);
  await tab.getByText('Order paper').focus();
  await tab.keyboard.press('ArrowRight');
  await tab.keyboard.press('ArrowRight');
  await expect(tab.locator('#done .title')).toHaveText(['Order paper']);
  await expect(tab.getByRole('status')).toHaveText('Saved');
  await tab.reload();
  await expect(tab.locator('#done .title')).toHaveText(['Order paper']);
});
