import { stringify } from 'csv-stringify/sync'
import { paidMinutes } from './pay.js'

export async function timesheet(db, shifts) {
  const ids = new Set(shifts.map((shift) => shift.staffId).filter(Boolean))
  const people = (await db.list('staff')).filter((person) => ids.has(person.id))
  people.sort((a, b) => a.name.localeCompare(b.name))
  return people.map((person) => {
    const own = shifts.filter((shift) => shift.staffId === person.id)
    return { name: person.name, hours: own.reduce((sum, shift) => sum + paidMinutes(shift), 0) / 60 }
  })
}

export function weekCsv({ shifts, staff }) {
  const names = new Map(staff.map((person) => [person.id, person.name]))
  const rows = shifts.map((shift) => [shift.day, shift.start, shift.end, shift.role, names.get(shift.staffId) ?? ''])
  return stringify([['Day', 'Start', 'End', 'Role', 'Name'], ...rows], { escape_formulas: true })
}
