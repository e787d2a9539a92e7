"""Cutting a change into hunks, and searching among them."""

import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import Project

from whyred.sandbox.clone import Clone
from whyred.sandbox.content import Content
from whyred.stages.probe.hunks import File, cut_files, undone
from whyred.stages.probe.minimise import locate, minimise
from whyred.stages.probe.outcomes import Outcome

LINES = st.sampled_from([b"a\n", b"b\r\n", b"\n", b"\xff", b"c\r", b"@@ -1 +1 @@\n"])
TEXT = st.lists(LINES, max_size=12).map(b"".join)


@pytest.fixture
def clone(shop, tmp_path):
    return Clone(shop.root, tmp_path / "clone")


def edited(old, new):
    return File("a.txt", "a.txt", Content(old), Content(new))


@pytest.mark.slow
@given(TEXT, TEXT)
def test_undoing_every_hunk_gives_the_base_byte_for_byte(clone, old, new):
    hunks = cut_files([edited(old, new)], clone)
    assert undone(hunks).get("a.txt", Content(new)) == Content(old)


def test_each_edit_of_a_long_repetitive_file_is_a_hunk_at_its_own_line(clone):
    def records(version):
        return b"".join(b'{\n"id": %d,\n"v": %d\n},\n' % (n, version) for n in range(3000))

    hunks = cut_files([edited(records(1), records(2))], clone)
    assert [each.place.line for each in hunks] == list(range(3, 12_000, 4))


@given(st.integers(0, 299))
def test_one_culprit_among_300_takes_a_run_for_each_halving(culprit):
    runs = []

    def undo(group):
        runs.append(group)
        return Outcome.PASSED if culprit in group else Outcome.SAME_ERROR

    assert locate(range(300), lambda _: 1, lambda each: each // 10, undo) == [culprit]
    assert len(runs) <= 16


@given(st.sets(st.integers(0, 29), min_size=1, max_size=4))
def test_minimising_keeps_just_what_is_needed(needed):
    assert set(minimise(range(30), needed.issubset)) == needed


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
def test_the_copy_reads_a_commits_files_whichever_hash_names_them(tmp_path, hashing):
    subprocess.run(
        ["git", "init", "-q", f"--object-format={hashing}", "source"], cwd=tmp_path, check=True
    )
    commit = Project(tmp_path / "source").commit(files={"a [1].txt": "one\n", "b/c.txt": ""})
    clone = Clone(tmp_path / "source", tmp_path / "clone")
    found = [clone.file(commit, path) for path in ("a [1].txt", "b", "gone")]
    assert found == [Content(b"one\n"), None, None]
