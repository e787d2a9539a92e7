import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { FeedClient } from '../src/client';
import { Library } from '../src/library';
import { item, roundTrip, rss } from './helpers';

const SHOW = 'https://feeds.example/tides.xml';

function setup() {
  const host = { guids: ['e1'], statuses: [] as number[] };
  const client = new FeedClient(async (_url, init) => {
    const etag = `"${host.guids.length}"`;
    const body = rss(...host.guids.map((guid) => item(`<guid>${guid}</guid>`)));
    await roundTrip();
    const res =
      init?.headers?.['if-none-match'] === etag
        ? new Response(null, { status: 304 })
        : new Response(body, { headers: { etag } });
    host.statuses.push(res.status);
    return res;
  });
  return { host, library: new Library(client) };
}

describe('Library', () => {
  it('loads a show on subscribing', async () => {
    const { library } = setup();
    library.subscribe(SHOW);
    await once(library, 'updated');
    expect(library.episodes(SHOW)).toHaveLength(1);
  });

  it('polls a quiet feed cheaply', async () => {
    const { host, library } = setup();
    for (let i = 0; i < 3; i++) await library.refresh(SHOW);
    expect(host.statuses).toEqual([200, 304, 304]);
  });

  it('shows a new episode after a manual refresh', async () => {
    const { host, library } = setup();
    const scheduled = library.refresh(SHOW);
    host.guids.push('e2');
    await Promise.all([scheduled, library.refresh(SHOW)]);
    expect(library.episodes(SHOW).map((e) => e.guid)).toEqual(['e1', 'e2']);
  });

  it('knows nothing of other shows', () => {
    expect(setup().library.episodes('https://feeds.example/other.xml')).toEqual([]);
  });
});
