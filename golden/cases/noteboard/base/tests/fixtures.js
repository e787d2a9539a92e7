import { once } from 'node:events';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test as base, expect } from '@playwright/test';
import { createApp } from '../server/app.js';
import { Store } from '../server/store.js';

export { expect };

export const test = base.extend({
  app: [
    async ({}, use) => {
      const dir = await fs.mkdtemp(path.join(process.env.RUNNER_SCRATCH ?? os.tmpdir(), 'noteboard-'));
      const store = new Store(path.join(dir, 'board.log'));
      const server = createApp(store, { beforeApi: () => sleep(Math.random() * 120) });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      await use({ store, url: `http://127.0.0.1:${server.address().port}` });
      server.closeAllConnections();
      server.close();
      await fs.rm(dir, { recursive: true, force: true });
    },
    { scope: 'worker' },
  ],
  // One tab for the whole worker: a context for each test doubled the time of the suite.
  tab: [async ({ browser }, use) => use(await browser.newPage()), { scope: 'worker' }],
  baseURL: ({ app }, use) => use(app.url),
});

export async function openBoard(tab, app, cards) {
  tab.setDefaultTimeout(2000);
  app.store.load(cards.map((card) => (typeof card === 'string' ? { title: card } : card)));
  await tab.goto(app.url, { timeout: 8000 });
  await tab.waitForFunction(() => document.querySelector('[role=status]').textContent === 'Ready');
}
