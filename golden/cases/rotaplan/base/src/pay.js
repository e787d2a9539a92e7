import { isBankHoliday } from './holidays.js'
import { duration, isOvernight } from './time.js'

const BREAK_AFTER = 6 * 60
const BREAK = 30
const NIGHT_FACTOR = 1.2

export function paidMinutes(shift) {
  const minutes = duration(shift)
  return minutes > BREAK_AFTER ? minutes - BREAK : minutes
}

/** In pence, for an hourly rate in pence. */
export function payFor(shift, rate) {
  let factor = isOvernight(shift) ? NIGHT_FACTOR : 1
  if (isBankHoliday(shift.day)) factor = 2
  return Math.round((paidMinutes(shift) / 60) * rate * factor)
}
