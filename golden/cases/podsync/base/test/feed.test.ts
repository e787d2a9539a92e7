import { describe, expect, it } from 'vitest';
import { parseFeed } from '../src/feed';
import { item, rss } from './helpers';

const first = (inner: string) => parseFeed(rss(item(inner))).episodes[0];

describe('parseFeed', () => {
  it('reads the show title', () => {
    expect(parseFeed(rss()).title).toBe('Tide Tables');
  });

  it('identifies episodes by guid', () => {
    const feed = parseFeed(rss(item('<guid>2.1</guid>'), item('<guid>2.10</guid>')));
    expect(new Set(feed.episodes.map((e) => e.guid)).size).toBe(2);
  });

  it('falls back to the enclosure URL', () => {
    expect(first('').guid).toBe('https://media.example/a.mp3');
  });

  it('reads the length of a long episode', () => {
    expect(first('<itunes:duration>1:02:03</itunes:duration>').duration).toBe(3723);
  });

  it('reads the length of a short episode', () => {
    expect(first('<itunes:duration>12:30</itunes:duration>').duration).toBe(750);
  });

  it('rejects other documents', () => {
    expect(() => parseFeed('<html></html>')).toThrow('not an RSS feed');
  });
});
