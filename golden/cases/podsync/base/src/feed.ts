import { XMLParser } from 'fast-xml-parser';
import { parseDuration } from './duration';
import type { Episode, Feed } from './types';

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  parseTagValue: false,
  isArray: (name) => name === 'item',
});

const text = (node: any): string => String(node?.['#text'] ?? node ?? '');

function toEpisode(item: any): Episode {
  return {
    guid: text(item.guid) || item.enclosure.url,
    title: text(item.title),
    url: item.enclosure.url,
    published: new Date(text(item.pubDate) || 0).toISOString(),
    duration: parseDuration(text(item['itunes:duration'])),
  };
}

export function parseFeed(xml: string): Feed {
  const channel = parser.parse(xml).rss?.channel;
  if (!channel) throw new Error('not an RSS feed');
  const items = (channel.item ?? []).filter((item: any) => item.enclosure?.url);
  return { title: text(channel.title), episodes: items.map(toEpisode) };
}
