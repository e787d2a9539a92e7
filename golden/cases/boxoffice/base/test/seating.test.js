'use strict';

const { SeatMap } = require('../src/seatmap');
const { Holds } = require('../src/holds');
const { Waitlist } = require('../src/waitlist');
const { FoyerBoard } = require('../src/board');

describe('SeatMap', () => {
  test('starts at the front', () => {
    expect(new SeatMap({ A: 6, B: 6 }).bestAvailable(2)).toEqual(['A1', 'A2']);
  });

  test('keeps a party together', () => {
    const map = new SeatMap({ A: 4, B: 6 });
    map.mark(['A2'], 'sold');
    expect(map.bestAvailable(3)).toEqual(['B1', 'B2', 'B3']);
  });

  test('fills the far end of a long row', () => {
    const map = new SeatMap({ A: 12, B: 12 });
    map.mark(['A1', 'A2', 'A3', 'A4', 'A5', 'A6', 'A7'], 'sold');
    expect(map.bestAvailable(4)).toEqual(['A8', 'A9', 'A10', 'A11']);
  });
});

describe('Holds', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  test('keeps seats for ten minutes', () => {
    const map = new SeatMap({ A: 4 });
    new Holds(map).place(2);
    jest.advanceTimersByTime(599_000);
    expect(map.free()).toHaveLength(2);
    jest.advanceTimersByTime(1_000);
    expect(map.free()).toHaveLength(4);
  });

  test('announces seats that come back', () => {
    const holds = new Holds(new SeatMap({ A: 4 }));
    const listener = jest.fn();
    holds.on('released', listener);
    holds.release(holds.place(2).id);
    expect(listener).toHaveBeenCalledWith(['A1', 'A2']);
  });

  test('offers returns to the head of the waiting list', () => {
    const holds = new Holds(new SeatMap({ A: 2 }));
    const list = new Waitlist(holds);
    const onOffer = jest.fn();
    list.on('offer', onOffer);
    const hold = holds.place(2);
    list.join('first@example.com', 2);
    list.join('second@example.com', 2);
    holds.release(hold.id);
    expect(onOffer).toHaveBeenCalledTimes(1);
    expect(onOffer).toHaveBeenCalledWith({ email: 'first@example.com', seats: ['A1', 'A2'] });
  });
});

describe('FoyerBoard', () => {
  test('shows how many seats remain', async () => {
    const board = new FoyerBoard({ seatsLeft: async () => 40 });
    await board.refresh();
    expect(board.text).toBe('40 seats left');
  });
});
