import { expect, openBoard, test } from './fixtures.js';

test.beforeAll(({ tab, app }) => openBoard(tab, app, ['Order paper', 'Book venue', 'Fix login']));

test('closes on Escape', async ({ tab }) => {
  await tab.getByText('Order paper').click();
  await expect(tab.getByLabel('Title')).toHaveValue('Order paper');
  await tab.keyboard.press('Escape');
  await expect(tab.getByRole('dialog')).toBeHidden();
});

test('renames a card', async ({ tab }) => {
  await tab.getByText('Book venue').click();
  await tab.getByLabel('Title').fill('Book hall');
  await tab.getByLabel('Title').press('Enter');
  await expect(tab.locator('#todo .title').nth(1)).toHaveText('Book hall');
});
