const DAY = 24 * 60

export function toMinutes(clock) {
  const [hours, minutes] = clock.split(':').map(Number)
  return hours * 60 + minutes
}

export function addDays(day, count) {
  const date = new Date(day)
  date.setUTCDate(date.getUTCDate() + count)
  return date.toISOString().slice(0, 10)
}

export const weekStart = (day) => addDays(day, -((new Date(day).getUTCDay() + 6) % 7))

export const isOvernight = (shift) => toMinutes(shift.end) <= toMinutes(shift.start)

export function duration(shift) {
  return toMinutes(shift.end) - toMinutes(shift.start) + (isOvernight(shift) ? DAY : 0)
}

/** Minutes since the epoch, on the wall clock. */
export function span(shift) {
  const from = Date.parse(shift.day) / 60_000 + toMinutes(shift.start)
  return { from, to: from + duration(shift) }
}
