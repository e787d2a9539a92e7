import { createDb } from './db.js'
import { shifts, staff } from './demo.js'
import { createOutbox } from './outbox.js'
import { createRota } from './rota.js'
import { serve } from './server.js'

const db = createDb({ latency: 120, seed: { staff, shifts } })
const outbox = createOutbox({ send: async (message) => console.log(message) })
const server = await serve(createRota({ db, outbox }), Number(process.env.PORT ?? 0))
console.log(`http://127.0.0.1:${server.address().port}/?week=2025-03-03&me=amara`)
