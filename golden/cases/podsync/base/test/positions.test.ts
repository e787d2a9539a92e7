import { describe, expect, it } from 'vitest';
import { isFinished, PositionBook } from '../src/positions';
import { roundTrip } from './helpers';

function setup() {
  const server = new Map<string, number>();
  const book = new PositionBook(
    {
      async push(batch) {
        await roundTrip();
        for (const p of batch) server.set(p.guid, p.seconds);
      },
    },
    () => 1000,
  );
  return { server, book };
}

describe('positions', () => {
  it('uploads what was recorded', async () => {
    const { server, book } = setup();
    book.record('a', 42);
    await book.flush();
    expect(server.get('a')).toBe(42);
  });

  it('leaves the server at the point where playback stopped', async () => {
    const { server, book } = setup();
    book.record('a', 60);
    const playback = roundTrip().then(() => book.record('a', 75));
    await Promise.all([book.flush(), playback]);
    await book.flush();
    expect(server.get('a')).toBe(75);
  });

  it('takes a later rewind from another device', () => {
    const { book } = setup();
    book.record('a', 300);
    book.merge([{ guid: 'a', seconds: 20, updatedAt: 2000 }]);
    expect(book.get('a')).toBe(20);
  });

  it('counts an episode in its credits as finished', () => {
    expect(isFinished(3450, 3600)).toBe(true);
  });

  it('does not count a half-heard episode', () => {
    expect(isFinished(1800, 3600)).toBe(false);
  });
});
