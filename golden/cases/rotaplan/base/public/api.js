const main = document.querySelector('main')
let pending = 0

export async function api(method, path, body) {
  pending += 1
  main.ariaBusy = 'true'
  try {
    const response = await fetch(`/api${path}`, { method, body: body && JSON.stringify(body) })
    const result = await response.json()
    if (!response.ok) throw new Error(result.error)
    return result
  } finally {
    pending -= 1
    main.ariaBusy = String(pending > 0)
  }
}
