import { api } from './api.js'

const $ = (selector) => document.querySelector(selector)
const query = new URLSearchParams(location.search)
const me = query.get('me')
let day = query.get('week') ?? new Date().toISOString().slice(0, 10)
let week
let latest = 0

const say = (text) => ($('[role=status]').textContent = text)
const element = (tag, properties) => Object.assign(document.createElement(tag), properties)
const attempt = (action) => (event) => action(event).catch((error) => say(error.message))

function row(shift) {
  const person = week.staff.find(({ id }) => id === shift.staffId)
  const item = element('li')
  item.append(
    element('span', { textContent: `${shift.day} ${shift.start}-${shift.end}` }),
    element('b', { textContent: shift.role }),
    element('span', { className: 'who', textContent: person?.name ?? 'Open' }),
  )
  if (!person) item.append(element('button', { textContent: 'Claim', onclick: attempt(() => claim(shift)) }))
  item.append(element('button', { textContent: 'Remove', onclick: attempt(() => remove(shift)) }))
  return item
}

function render() {
  $('#state').textContent = week.published ? 'Published' : 'Draft'
  $('#shifts').replaceChildren(...week.shifts.map(row))
  const picker = $('[name=staffId]')
  if (!picker.length) {
    picker.append(new Option('Leave open', ''), ...week.staff.map((person) => new Option(person.name, person.id)))
  }
}

async function load() {
  $('h1').textContent = `Week of ${day}`
  const ticket = ++latest
  const result = await api('GET', `/weeks/${day}`)
  if (ticket !== latest) return
  week = result
  render()
}

function move(weeks) {
  day = new Date(Date.parse(day) + weeks * 7 * 86_400_000).toISOString().slice(0, 10)
  return load()
}

async function claim(shift) {
  await api('POST', `/shifts/${shift.id}/claim`, { staffId: me })
  say('The shift is yours')
  await load()
}

async function remove(shift) {
  await api('DELETE', `/shifts/${shift.id}`)
  say('Shift removed')
  await load()
}

$('#previous').onclick = attempt(() => move(-1))
$('#next').onclick = attempt(() => move(1))

$('#publish').onclick = attempt(async () => {
  const { told } = await api('POST', `/weeks/${day}/publish`, {})
  say(`Sent to ${told} people`)
  await load()
})

$('#add').onsubmit = attempt(async (event) => {
  event.preventDefault()
  const draft = Object.fromEntries(new FormData(event.target))
  const { notice } = await api('POST', '/shifts', { ...draft, staffId: draft.staffId || null })
  say('Shift added')
  if (notice) {
    $('#notice p').textContent = notice
    $('#notice').showModal()
  }
  await load()
})

attempt(load)()
