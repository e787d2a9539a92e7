import type { Episode } from './types';

export function slug(title: string): string {
  const plain = title.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain.replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '') || 'episode';
}

export function fileName(episode: Episode, copy = 1): string {
  const suffix = copy > 1 ? `-${copy}` : '';
  return `${slug(episode.title)}${suffix}.mp3`;
}
