import { once } from 'node:events';
import { createServer } from 'node:http';

export const PAIRING_PORT = 47913;

export async function startPairing(deviceName: string) {
  const server = createServer((_req, res) => {
    res.setHeader('connection', 'close');
    res.end(JSON.stringify({ device: deviceName }));
  });
  server.listen(PAIRING_PORT, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${PAIRING_PORT}/`,
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}
