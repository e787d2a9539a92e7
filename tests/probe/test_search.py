from hypothesis import given
from hypothesis import strategies as st

from whyred.stages.probe.outcomes import Outcome
from whyred.stages.probe.pieces import File, _cut, undone
from whyred.stages.probe.search import locate, shrink
from whyred.stages.shared.checkout.scratch import Content

TEXT = st.lists(st.sampled_from([b"a\n", b"b\r\n", b"\n", b"\xff", b"c\r"]), max_size=12).map(
    b"".join
)


@given(TEXT, TEXT)
def test_undoing_every_piece_gives_the_base_byte_for_byte(old, new):
    pieces = list(_cut(File("a.txt", "a.txt", Content(old), Content(new))))
    assert undone(pieces).get("a.txt", Content(new)) == Content(old)


@given(st.integers(0, 299))
def test_one_culprit_among_300_takes_a_run_for_each_halving(culprit):
    runs = []

    def undo(group):
        runs.append(group)
        return Outcome.PASSED if culprit in group else Outcome.SAME_ERROR

    assert locate(range(300), lambda _: 1, lambda each: each // 10, undo) == [culprit]
    assert len(runs) <= 16


@given(st.sets(st.integers(0, 29), min_size=1, max_size=4))
def test_shrinking_keeps_just_what_is_needed(needed):
    *_, last = shrink(range(30), needed.issubset)
    assert set(last) == needed
