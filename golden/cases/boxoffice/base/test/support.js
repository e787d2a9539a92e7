'use strict';

const fs = require('fs');
const http = require('http');
const os = require('os');
const path = require('path');

const dirs = [];
afterAll(() => dirs.forEach((dir) => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 3 })));

function scratch() {
  dirs.push(fs.mkdtempSync(path.join(os.tmpdir(), 'boxoffice-')));
  return dirs.at(-1);
}

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const upTo = (ms) => sleep(Math.random() * ms);

async function startGateway({ latency = 0 } = {}) {
  const charges = [];
  let sessions = 0;
  const server = http.createServer(async (req, res) => {
    const reply = (status, body) => res.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    let body;
    try {
      const chunks = [];
      for await (const chunk of req) chunks.push(chunk);
      body = JSON.parse(Buffer.concat(chunks));
    } catch {
      return reply(400, { error: 'bad_request' });
    }
    if (latency) await upTo(latency);
    if (req.url === '/sessions') return reply(201, { token: `tok_${++sessions}` });
    if (req.headers.authorization !== `Bearer tok_${sessions}`) return reply(401, { error: 'invalid_token' });
    if (body.card === 'card_declined') return reply(402, { error: 'declined' });
    return reply(201, { id: `ch_${charges.push(body)}` });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    charges,
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}

module.exports = { scratch, sleep, upTo, startGateway };
