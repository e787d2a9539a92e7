import { expect, settled, shiftRow, test } from './fixtures.js'

test.beforeEach(async ({ page, app }) => {
  await page.goto(app.url())
  await settled(page)
})

test('adds a shift for a colleague', async ({ page }) => {
  await page.getByLabel('Day').fill('2025-03-07')
  await page.getByLabel('Person').selectOption('Jonas Berg')
  await page.getByRole('button', { name: 'Add shift' }).click()
  await expect(page.getByRole('listitem')).toHaveCount(4)
})

test('claims an open shift', async ({ page }) => {
  await shiftRow(page, 'Bar').getByRole('button', { name: 'Claim' }).click()
  await expect(page.getByRole('status')).toHaveText('The shift is yours')
  await settled(page)
  await expect(shiftRow(page, 'Bar').locator('.who')).toHaveText('Jonas Berg')
})

test('takes a shift off the board', async ({ page }) => {
  await shiftRow(page, 'Kitchen').getByRole('button', { name: 'Remove' }).click()
  await expect(shiftRow(page, 'Kitchen')).toHaveCount(0)
})
