import { test as base, expect } from '@playwright/test'
import { createDb } from '../src/db.js'
import { shifts, staff } from '../src/demo.js'
import { createOutbox } from '../src/outbox.js'
import { createRota } from '../src/rota.js'
import { serve } from '../src/server.js'

export async function startApp() {
  const db = createDb({ latency: 120, seed: { staff, shifts } })
  const server = await serve(createRota({ db, outbox: createOutbox({ send: async () => {} }) }))
  return {
    db,
    url: (week = '2025-03-03') => `http://127.0.0.1:${server.address().port}/?week=${week}&me=jonas`,
    stop() {
      server.close()
      server.closeAllConnections()
    },
  }
}

export const settled = (page) => expect(page.locator('main')).toHaveAttribute('aria-busy', 'false')
export const shiftRow = (page, role) => page.getByRole('listitem').filter({ hasText: role })

export const test = base.extend({
  app: async ({}, use) => {
    const app = await startApp()
    await use(app)
    app.stop()
  },
})

export { expect }
