import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { weekCsv } from './reports.js'
import { Refusal } from './rules.js'

const FILES = {
  '/': ['index.html', 'text/html'],
  '/app.js': ['app.js', 'text/javascript'],
  '/api.js': ['api.js', 'text/javascript'],
  '/style.css': ['style.css', 'text/css'],
}

export function serve(rota, port = 0) {
  const routes = [
    ['GET', /^\/api\/weeks\/([\d-]+)$/, (day) => rota.week(day)],
    ['GET', /^\/api\/weeks\/([\d-]+)\.csv$/, async (day) => weekCsv(await rota.week(day))],
    ['POST', /^\/api\/weeks\/([\d-]+)\/publish$/, (day) => rota.publish(day)],
    ['POST', /^\/api\/shifts$/, (_, body) => rota.add(body)],
    ['POST', /^\/api\/shifts\/([\w-]+)\/claim$/, (id, body) => rota.claim(id, body.staffId)],
    ['DELETE', /^\/api\/shifts\/([\w-]+)$/, (id) => rota.remove(id)],
  ]

  async function answer(request) {
    const [path] = request.url.split('?')
    if (FILES[path]) {
      const [name, type] = FILES[path]
      return [200, type, await readFile(new URL(`../public/${name}`, import.meta.url))]
    }
    const route = routes.find(([method, pattern]) => method === request.method && pattern.test(path))
    if (!route) return [404, 'application/json', '{"error":"Not found"}']
    const body = request.method === 'POST' ? await json(request) : undefined
    const result = await route[2](path.match(route[1])[1], body)
    if (typeof result === 'string') return [200, 'text/csv', result]
    return [200, 'application/json', JSON.stringify(result ?? {})]
  }

  const server = createServer(async (request, response) => {
    const [status, type, body] = await answer(request).catch((error) =>
      error instanceof Refusal
        ? [409, 'application/json', JSON.stringify({ error: error.message })]
        : [500, 'application/json', '{"error":"Something went wrong"}'],
    )
    response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body)
  })
  return new Promise((resolve) => server.listen(port, '127.0.0.1', () => resolve(server)))
}
