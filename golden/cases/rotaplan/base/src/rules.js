import { duration, span } from './time.js'

const MIN_REST = 11 * 60

export class Refusal extends Error {}

/** Why `shift` cannot go to somebody who already works `booked`, or null. */
export function objection(shift, booked) {
  const wanted = span(shift)
  for (const other of booked.map(span)) {
    const gap = Math.max(wanted.from - other.to, other.from - wanted.to)
    if (gap < 0) return 'Overlaps another shift'
    if (gap < MIN_REST) return 'Not enough rest'
  }
  return null
}

export function overContract(person, shifts) {
  return shifts.reduce((sum, shift) => sum + duration(shift), 0) > person.contract * 60
}
