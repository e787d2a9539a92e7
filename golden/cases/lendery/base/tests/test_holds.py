from lendery import holds


def test_holds_are_served_in_turn(store, book, reader, other):
    holds.place(store, book, other)
    holds.place(store, book, reader)
    assert [h["member_id"] for h in holds.queue(store, book)] == [other, reader]


def test_cancelling_moves_the_next_member_up(store, book, reader, other):
    first = holds.place(store, book, reader)
    second = holds.place(store, book, other)
    holds.cancel(store, first)
    assert holds.position(store, second) == 1
