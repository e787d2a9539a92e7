import { expect, openBoard, test } from './fixtures.js';

test.beforeAll(({ tab }) => tab.clock.setFixedTime(new Date('2026-03-10T12:00:00Z')));

test('marks a late card as overdue', async ({ tab, app }) => {
  await openBoard(tab, app, [{ title: 'File taxes', due: '2026-03-09' }]);
  await expect(tab.locator('.due')).toHaveText('Overdue');
});

test('shows the date on a card due today', async ({ tab, app }) => {
  await openBoard(tab, app, [{ title: 'File taxes', due: '2026-03-10' }]);
  await expect(tab.locator('.due')).toHaveText('Due 2026-03-10');
});

test('shows the name of a label', async ({ tab, app }) => {
  await openBoard(tab, app, [{ title: 'Fix login', label: 'ops' }]);
  await expect(tab.locator('.label')).toHaveText('Ops');
});
