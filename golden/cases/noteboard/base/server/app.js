import fs from 'node:fs/promises';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import mime from 'mime-types';
import { LABELS, refuse } from './rules.js';

const PUBLIC = new URL('../public/', import.meta.url);

async function route(store, req, url) {
  const [, , resource, id] = url.pathname.split('/');
  switch (`${req.method} ${resource}`) {
    case 'GET cards':
      return store.cards;
    case 'GET labels':
      return LABELS;
    case 'GET search':
      return store.search(url.searchParams.get('q') ?? '');
    case 'POST cards':
      return store.add(await json(req));
    case 'PATCH cards':
      return store.update(Number(id), await json(req));
    default:
      throw refuse(404, 'Not found');
  }
}

export function createApp(store, { beforeApi } = {}) {
  return http.createServer(async (req, res) => {
    const url = new URL(req.url, 'http://127.0.0.1');
    const send = (status, type, body) => res.writeHead(status, { 'content-type': mime.contentType(type) }).end(body);
    try {
      if (url.pathname.startsWith('/api/')) {
        await beforeApi?.();
        return send(200, 'json', JSON.stringify(await route(store, req, url)));
      }
      const name = url.pathname.slice(1) || 'index.html';
      if (!/^\w+\.(html|js)$/.test(name)) throw refuse(404, 'Not found');
      send(200, name, await fs.readFile(new URL(name, PUBLIC)));
    } catch (error) {
      send(error.status ?? 500, 'json', JSON.stringify({ error: error.message }));
    }
  });
}
