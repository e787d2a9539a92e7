import { setTimeout as sleep } from 'node:timers/promises'
import { createDb } from '../src/db.js'
import { shifts, staff } from '../src/demo.js'
import { createOutbox } from '../src/outbox.js'
import { createRota } from '../src/rota.js'

export const WEEK = '2025-03-03'

export const shift = (day, start, end, rest = {}) => ({ day, start, end, role: 'Floor', staffId: null, ...rest })

export function setUp() {
  const db = createDb({ latency: 15, seed: { staff, shifts } })
  const sent = []
  const outbox = createOutbox({
    async send(message) {
      await sleep(Math.random() * 40)
      sent.push(message)
    },
  })
  return { db, outbox, sent, rota: createRota({ db, outbox }) }
}
