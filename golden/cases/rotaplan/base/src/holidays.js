import { readFileSync } from 'node:fs'

let days

export function isBankHoliday(day) {
  days ??= new Set(JSON.parse(readFileSync(new URL('../data/bank-holidays.json', import.meta.url), 'utf8')))
  return days.has(day)
}
