import { describe, expect, it } from 'vitest'
import { timesheet, weekCsv } from '../src/reports.js'
import { WEEK, setUp, shift } from './support.js'

describe('timesheet', () => {
  it('has the paid hours of everybody who worked', async () => {
    const { db, rota } = setUp()
    const { shifts } = await rota.week(WEEK)
    expect(await timesheet(db, shifts)).toEqual([
      { name: 'Amara Obi', hours: 5 },
      { name: 'Jonas Berg', hours: 7.5 },
    ])
  })
})

describe('weekCsv', () => {
  const lineFor = (role) => weekCsv({ staff: [], shifts: [shift(WEEK, '09:00', '12:00', { role })] }).split('\n')[1]

  it('quotes a role with a comma in it', () => {
    expect(lineFor('Bar, upstairs')).toBe('2025-03-03,09:00,12:00,"Bar, upstairs",')
  })

  it('keeps a leading plus sign as text', () => {
    expect(lineFor('+1 for the party')).toBe("2025-03-03,09:00,12:00,'+1 for the party,")
  })
})
