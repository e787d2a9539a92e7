import { parseFeed } from './feed';
import type { Feed, Fetch } from './types';

export class FeedClient {
  private cache = new Map<string, { etag: string | null; feed: Feed }>();

  constructor(private fetch: Fetch) {}

  async load(url: string): Promise<Feed> {
    const cached = this.cache.get(url);
    const headers: Record<string, string> = {};
    if (cached?.etag) headers['if-none-match'] = cached.etag;

    const res = await this.fetch(url, { headers });
    if (res.status === 304 && cached) return cached.feed;
    if (!res.ok) throw new Error(`feed request failed with ${res.status}`);
    const feed = parseFeed(await res.text());
    this.cache.set(url, { etag: res.headers.get('etag'), feed });
    return feed;
  }
}
