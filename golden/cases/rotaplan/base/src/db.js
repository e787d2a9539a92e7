import { setTimeout as sleep } from 'node:timers/promises'

export function createDb({ latency = 0, seed = {} } = {}) {
  const tables = {}
  const table = (name) => (tables[name] ??= new Map())
  const roundTrip = () => sleep(Math.random() * latency)

  function load(rows) {
    for (const [name, list] of Object.entries(rows)) {
      for (const row of list) table(name).set(row.id, structuredClone(row))
    }
  }
  load(seed)

  return {
    load,
    async get(name, id) {
      await roundTrip()
      return structuredClone(table(name).get(id))
    },
    async list(name) {
      await roundTrip()
      return structuredClone([...table(name).values()])
    },
    async put(name, row) {
      await roundTrip()
      table(name).set(row.id, structuredClone(row))
      return row
    },
    async remove(name, id) {
      await roundTrip()
      table(name).delete(id)
    },
  }
}
