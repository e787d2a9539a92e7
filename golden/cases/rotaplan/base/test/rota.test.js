import { describe, expect, it } from 'vitest'
import { WEEK, setUp, shift } from './support.js'

describe('booking', () => {
  it('lists the week in order of starting time', async () => {
    const { rota } = setUp()
    await rota.add(shift('2025-03-03', '06:00', '09:00', { role: 'Bakery' }))
    expect((await rota.week(WEEK)).shifts.map((each) => each.role)).toEqual(['Bakery', 'Kitchen', 'Bar', 'Floor'])
  })

  it('gives notice of hours beyond the contract', async () => {
    const { rota } = setUp()
    const { notice } = await rota.add(shift('2025-03-06', '09:00', '17:00', { staffId: 'wen' }))
    expect(notice).toBe('Wen Li is over their contracted hours')
  })

  it('gives an open shift to one of two takers', async () => {
    const { rota } = setUp()
    const results = await Promise.allSettled([rota.claim('s2', 'wen'), rota.claim('s2', 'jonas')])
    expect(results.map((each) => each.status).sort()).toEqual(['fulfilled', 'rejected'])
  })

  it('books somebody on one of two clashing shifts', async () => {
    const { rota, db } = setUp()
    db.load({ shifts: [shift('2025-03-04', '18:00', '22:00', { id: 's9' })] })
    await Promise.allSettled([rota.claim('s2', 'wen'), rota.claim('s9', 'wen')])
    const { shifts } = await rota.week(WEEK)
    expect(shifts.filter((each) => each.staffId === 'wen')).toHaveLength(1)
  })
})

describe('publishing', () => {
  it('marks every shift in the week', async () => {
    const { rota } = setUp()
    await rota.publish(WEEK)
    const { shifts } = await rota.week(WEEK)
    expect(shifts.map((each) => each.published)).toEqual([true, true, true])
  })

  it('writes to everybody who has a shift', async () => {
    const { rota, outbox, sent } = setUp()
    await rota.publish(WEEK)
    await outbox.idle()
    expect(sent.map((message) => message.to).sort()).toEqual(['amara', 'jonas'])
  })
})
