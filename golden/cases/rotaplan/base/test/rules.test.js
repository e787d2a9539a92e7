import { describe, expect, it } from 'vitest'
import { objection, overContract } from '../src/rules.js'
import { duration, weekStart } from '../src/time.js'
import { shift } from './support.js'

describe('the calendar', () => {
  it('puts Sunday at the end of the week', () => {
    expect(weekStart('2025-03-09')).toBe('2025-03-03')
  })

  it('measures a shift that runs past midnight', () => {
    expect(duration(shift('2025-03-07', '20:00', '02:00'))).toBe(360)
  })
})

describe('objection', () => {
  const late = shift('2025-03-04', '15:00', '22:00')

  it('refuses an overlap', () => {
    expect(objection(shift('2025-03-04', '21:00', '23:00'), [late])).toBe('Overlaps another shift')
  })

  it('refuses an early start after a late finish', () => {
    expect(objection(shift('2025-03-05', '07:00', '12:00'), [late])).toBe('Not enough rest')
  })

  it('accepts eleven hours between shifts', () => {
    expect(objection(shift('2025-03-05', '09:00', '12:00'), [late])).toBeNull()
  })

  it('counts rest from the end of a night shift', () => {
    const night = shift('2025-03-07', '20:00', '03:00')
    expect(objection(shift('2025-03-08', '10:00', '14:00'), [night])).toBe('Not enough rest')
  })
})

describe('overContract', () => {
  it('allows the contracted hours exactly', () => {
    expect(overContract({ contract: 6 }, [shift('2025-03-04', '09:00', '15:00')])).toBe(false)
  })
})
