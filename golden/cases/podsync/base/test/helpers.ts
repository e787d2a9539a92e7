import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import type { Episode } from '../src/types';

export { sleep };

const RTT = Number(process.env.PODSYNC_RTT_MS ?? 0);

/** One trip over the pretend network. */
export const roundTrip = (max = 20) => sleep(RTT + Math.random() * max);

export function scratch(): string {
  const dir = mkdtempSync(join(tmpdir(), 'podsync-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function episode(guid: string, rest: Partial<Episode> = {}): Episode {
  const url = `https://media.example/${guid}.mp3`;
  return { guid, title: guid, url, published: '2024-03-01T00:00:00.000Z', duration: 1800, ...rest };
}

export const rss = (...items: string[]) =>
  `<rss><channel><title>Tide Tables</title>${items.join('')}</channel></rss>`;

export const item = (inner: string) => `<item>${inner}<enclosure url="https://media.example/a.mp3"/></item>`;
