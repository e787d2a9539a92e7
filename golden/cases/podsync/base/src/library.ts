import { EventEmitter } from 'node:events';
import type { Episode, Feed } from './types';

export class Library extends EventEmitter {
  private feeds = new Map<string, Feed>();
  private tickets = new Map<string, number>();

  constructor(private client: { load(url: string): Promise<Feed> }) {
    super();
  }

  async refresh(url: string): Promise<void> {
    const ticket = (this.tickets.get(url) ?? 0) + 1;
    this.tickets.set(url, ticket);
    const feed = await this.client.load(url);
    if (this.tickets.get(url) !== ticket) return;
    this.feeds.set(url, feed);
    this.emit('updated', url);
  }

  /** Starts a refresh in the background. Emits `updated` or `failed`. */
  subscribe(url: string): void {
    this.refresh(url).catch((error) => this.emit('failed', url, error));
  }

  episodes(url: string): Episode[] {
    return this.feeds.get(url)?.episodes ?? [];
  }
}
