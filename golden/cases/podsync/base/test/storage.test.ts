import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createBackup, restoreBackup } from '../src/backup';
import { startPairing } from '../src/pairing';
import { expired } from '../src/retention';
import { JsonStore } from '../src/store';
import { episode, scratch } from './helpers';

const march = (day: number, starred = false) => episode(`d${day}`, { published: `2024-03-0${day}`, starred });

describe('JsonStore', () => {
  it('starts from the fallback', async () => {
    expect(await new JsonStore(join(scratch(), 's.json'), { volume: 5 }).load()).toEqual({ volume: 5 });
  });

  it('remembers where the slider was released', async () => {
    const store = new JsonStore(join(scratch(), 's.json'), { volume: 0 });
    await Promise.all([1, 2, 3, 4].map((volume) => store.save({ volume })));
    expect(await store.load()).toEqual({ volume: 4 });
  });
});

describe('clean-up', () => {
  it('drops the oldest episodes', () => {
    expect(expired([march(2), march(1), march(3)], 2).map((e) => e.guid)).toEqual(['d1']);
  });

  it('works around favourites', () => {
    expect(expired([march(1), march(2), march(3), march(4, true)], 2).map((e) => e.guid)).toEqual(['d1']);
  });
});

describe('moving to a new device', () => {
  it('restores settings from a backup', async () => {
    const [from, to, archive] = [scratch(), scratch(), join(scratch(), 'b.tar')];
    writeFileSync(join(from, 's.json'), '{"volume":7}');
    await createBackup(from, archive);
    await restoreBackup(archive, to);
    expect(await new JsonStore(join(to, 's.json'), {}).load()).toEqual({ volume: 7 });
  });

  it('announces the device name', async () => {
    const pairing = await startPairing('kitchen');
    try {
      expect(await (await fetch(pairing.url)).json()).toEqual({ device: 'kitchen' });
    } finally {
      await pairing.stop();
    }
  });
});
