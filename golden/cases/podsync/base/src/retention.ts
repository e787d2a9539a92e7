import type { Episode } from './types';

const newestFirst = (a: Episode, b: Episode) => b.published.localeCompare(a.published);

/** The episodes whose files can be deleted. */
export function expired(episodes: Episode[], keep: number): Episode[] {
  return episodes
    .filter((episode) => !episode.starred)
    .sort(newestFirst)
    .slice(keep);
}
