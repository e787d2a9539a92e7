import { describe, expect, it } from 'vitest'
import { paidMinutes, payFor } from '../src/pay.js'
import { shift } from './support.js'

describe('paidMinutes', () => {
  it('pays all of a short shift', () => {
    expect(paidMinutes(shift('2025-03-04', '09:00', '13:00'))).toBe(240)
  })

  it('takes the break off a long shift', () => {
    expect(paidMinutes(shift('2025-03-04', '09:00', '17:00'))).toBe(450)
  })
})

describe('payFor', () => {
  it('pays the plain rate by day', () => {
    expect(payFor(shift('2025-03-04', '09:00', '13:00'), 1200)).toBe(4800)
  })

  it('pays extra for a night', () => {
    expect(payFor(shift('2025-03-07', '21:00', '02:00'), 1000)).toBe(6000)
  })

  it('pays double on a bank holiday', () => {
    expect(payFor(shift('2025-05-05', '09:00', '13:00'), 1200)).toBe(9600)
  })
})
