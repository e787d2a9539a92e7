import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Downloader } from '../src/downloads';
import { episode, roundTrip, scratch } from './helpers';

const serving = (body: BodyInit, status = 200) =>
  new Downloader(scratch(), async () => {
    await roundTrip(8);
    return new Response(body, { status });
  });

describe('Downloader', () => {
  it('names the file after the episode', async () => {
    const path = await serving('audio').download(episode('a', { title: 'Café Talk #4' }));
    expect(basename(path)).toBe('cafe-talk-4.mp3');
  });

  it('stores a full-length episode', async () => {
    const path = await serving(new Uint8Array(3_000_000)).download(episode('a'));
    expect(statSync(path).size).toBe(3_000_000);
  });

  it('resumes a partial file', async () => {
    const downloader = serving('-outro', 206);
    writeFileSync(downloader.partPath(episode('a')), 'intro');
    expect(readFileSync(await downloader.download(episode('a')), 'utf8')).toBe('intro-outro');
  });

  it('completes a partial file from a basic host', async () => {
    const downloader = serving('intro-outro');
    writeFileSync(downloader.partPath(episode('a')), 'intro');
    expect(readFileSync(await downloader.download(episode('a')), 'utf8')).toBe('intro-outro');
  });

  it('keeps both episodes that share a title', async () => {
    const downloader = serving('audio');
    const paths = await Promise.all(['a', 'b'].map((g) => downloader.download(episode(g, { title: 'Bonus' }))));
    expect(new Set(paths).size).toBe(2);
  });

  it('reports a missing file', async () => {
    await expect(serving('', 404).download(episode('a'))).rejects.toThrow('404');
  });
});
