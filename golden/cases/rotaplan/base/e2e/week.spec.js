import { expect, settled, test } from './fixtures.js'

test.beforeEach(async ({ page, app }) => {
  await page.goto(app.url())
  await settled(page)
})

test('skips ahead a fortnight', async ({ page }) => {
  await page.getByRole('button', { name: 'Next week' }).dblclick()
  await expect(page.getByRole('heading')).toHaveText('Week of 2025-03-17')
  await settled(page)
  await expect(page.getByRole('listitem')).toContainText('Stocktake')
})

test('publishes a draft week', async ({ page }) => {
  await page.getByRole('button', { name: 'Publish' }).click()
  await expect(page.getByRole('status')).toHaveText('Sent to 2 people')
  await expect(page.locator('#state')).toHaveText('Published')
})
