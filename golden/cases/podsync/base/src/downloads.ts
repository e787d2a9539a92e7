import { existsSync } from 'node:fs';
import { rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileName, slug } from './filenames';
import type { Episode, Fetch } from './types';

export class Downloader {
  private claimed = new Set<string>();

  constructor(private dir: string, private fetch: Fetch) {}

  partPath(episode: Episode): string {
    return join(this.dir, `${slug(episode.guid)}.part`);
  }

  private target(episode: Episode): string {
    for (let copy = 1; ; copy++) {
      const path = join(this.dir, fileName(episode, copy));
      if (this.claimed.has(path) || existsSync(path)) continue;
      this.claimed.add(path);
      return path;
    }
  }

  async download(episode: Episode): Promise<string> {
    const part = this.partPath(episode);
    const offset = await stat(part).then((s) => s.size, () => 0);
    const res = await this.fetch(episode.url, { headers: offset ? { range: `bytes=${offset}-` } : {} });
    if (!res.ok) throw new Error(`download failed with ${res.status}`);

    const path = this.target(episode);
    const body = Buffer.from(await res.arrayBuffer());
    await writeFile(part, body, { flag: res.status === 206 ? 'a' : 'w' });
    await rename(part, path);
    return path;
  }
}
