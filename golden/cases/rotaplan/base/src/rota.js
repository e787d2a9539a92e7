import { randomUUID } from 'node:crypto'
import { createLocks } from './locks.js'
import { Refusal, objection, overContract } from './rules.js'
import { span, weekStart } from './time.js'

const byStart = (a, b) => span(a).from - span(b).from
const inWeek = (shifts, day) => shifts.filter((shift) => weekStart(shift.day) === weekStart(day))

export function createRota({ db, outbox }) {
  const exclusive = createLocks()

  async function checkFree(shift, staffId) {
    const booked = (await db.list('shifts')).filter((other) => other.staffId === staffId)
    const reason = objection(shift, booked)
    if (reason) throw new Refusal(reason)
    return booked
  }

  async function week(day) {
    const start = weekStart(day)
    const staff = await db.list('staff')
    const state = await db.get('weeks', start)
    const shifts = inWeek(await db.list('shifts'), start).sort(byStart)
    return { start, staff, shifts, published: Boolean(state?.published) }
  }

  function add({ day, start, end, role, staffId = null }) {
    return exclusive('bookings', async () => {
      const shift = { id: randomUUID(), day, start, end, role, staffId }
      let notice = null
      if (staffId) {
        const person = await db.get('staff', staffId)
        const booked = inWeek(await checkFree(shift, staffId), day)
        if (overContract(person, [...booked, shift])) notice = `${person.name} is over their contracted hours`
      }
      return { shift: await db.put('shifts', shift), notice }
    })
  }

  function claim(id, staffId) {
    return exclusive('bookings', async () => {
      const shift = await db.get('shifts', id)
      if (shift.staffId) throw new Refusal('Already taken')
      await checkFree(shift, staffId)
      return db.put('shifts', { ...shift, staffId })
    })
  }

  async function remove(id) {
    await db.remove('shifts', id)
  }

  async function publish(day) {
    const { start, staff, shifts } = await week(day)
    await db.put('weeks', { id: start, published: true })
    for (const shift of shifts) await db.put('shifts', { ...shift, published: true })
    const working = staff.filter((person) => shifts.some((shift) => shift.staffId === person.id))
    for (const person of working) {
      outbox.post({ to: person.id, text: `Your shifts for the week of ${start} are ready` })
    }
    return { told: working.length }
  }

  return { week, add, claim, remove, publish }
}
