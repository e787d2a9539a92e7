"""Which commit of the default branch? Real git histories, with a simulated runner and a real one."""

from pathlib import Path

import pytest
from probing import IGNORED, answers, probe

from whyred.checkout.files import Checkout
from whyred.sandbox.conditions import conditions_of
from whyred.sandbox.copy import ScratchCopy
from whyred.schemas.ci import Ci
from whyred.schemas.history import RunKey
from whyred.stages.probe.hunks import cut_change
from whyred.stages.probe.interventions import UndoHunks
from whyred.stages.probe.mainline import search
from whyred.stages.probe.mainline.commits import Mainline
from whyred.stages.probe.mainline.origin import State

PAD = "#\n" * 4
FEES = f"LIMIT = 50\n{PAD}RATE = 5\n{PAD}NAME = 'fee'\n"
START = {".gitignore": IGNORED, "fees.py": FEES, "test_fees.py": "test_limit\n"}


class Reader:
    """This witness reads the files of a version, where a runner would run them."""

    file, marks, near, has_time = "test_fees.py", ("test_limit",), (), True

    def __init__(self, copy, needs):
        self._copy, self._needs, self.versions = copy, needs, set()

    def state(self, _purpose, version):
        self.versions.add(version)
        edits = conditions_of(version).edits
        fees, test, broken = (
            edits[path] if path in edits else self._copy.read(path)
            for path in ("fees.py", self.file, "broken.py")
        )
        if broken or not test:
            return State.UNCLEAR if broken else State.ABSENT
        return State.RED if all(e.encode() in fees.data for e in self._needs) else State.GREEN

    def confirms(self, failing, passing):
        return (self.state("", failing), self.state("", passing)) == (State.RED, State.GREEN)


@pytest.fixture
def view(project, tmp_path):
    def make(base="main", needs=("LIMIT = 51",), ci=None, root=project.root):
        checkout = Checkout(root)
        (folder := tmp_path / "sandbox").mkdir()
        copy = ScratchCopy(checkout, folder)
        start = checkout.git.merge_base(checkout.git.resolve(base), checkout.git.resolve("HEAD"))
        change = cut_change(checkout, start, copy, (), ci)
        undone = (UndoHunks.all_of(change.hunks),)
        return Mainline(checkout, change, copy, base), Reader(copy, needs), undone

    return make


def notes(project, number):
    return [project.commit(f"Note {n}", {"NOTES.md": f"{n}\n"}) for n in range(number)]


def breaks(project):
    project.edit("fees.py", "LIMIT = 50", "LIMIT = 51")
    project.edit("fees.py", "'fee'", "'charge'")
    return project.commit("Tidy the fees")


def branch(project):
    project.git("switch", "-c", "topic")
    project.edit("fees.py", "RATE = 5", "RATE = 6")
    return project.commit("Raise the rate")


def files_in(folder):
    return {each: each.stat().st_mtime_ns for each in Path(folder).rglob("*")}


@pytest.mark.parametrize("later", [0, 1, 2, 6])
def test_the_breaking_commit_is_named_with_its_one_hunk_and_git_is_untouched(project, view, later):
    project.commit("Start", START)
    notes(project, 2)
    culprit = breaks(project)
    notes(project, later)
    branch(project)
    before = files_in(".git")
    found = search.at_a_red_base(*view(), (), "")
    assert (found.commit, found.main.subject) == (culprit, "Tidy the fees")
    assert found.main.excerpt == ("- LIMIT = 50", "+ LIMIT = 51")
    assert files_in(".git") == before


def test_the_history_s_bounds_spare_runs(project, view):
    project.commit("Start", START)
    green, red = notes(project, 2)[-1], breaks(project)
    notes(project, 9)
    branch(project)
    main, witness, base = view()
    assert search.at_a_red_base(main, witness, base, [green], red).commit == red
    assert len(witness.versions) <= 4


def test_no_commit_is_blamed_where_a_once_green_one_fails_now(project, view):
    project.commit("Start", START)
    breaks(project)
    green = notes(project, 3)[1]
    branch(project)
    found = search.at_a_red_base(*view(), [green], "")
    assert (found.commit, "no commit broke it" in found.main.note) == ("", True)


@pytest.mark.parametrize("breaks_while_unloadable", [False, True])
def test_commits_that_do_not_load_are_passed_over(project, view, breaks_while_unloadable):
    project.commit("Start", START)
    culprit = None if breaks_while_unloadable else breaks(project)
    project.commit("Break the import", {"broken.py": "(\n"})
    culprit = culprit or breaks(project)
    project.git("rm", "broken.py")
    project.commit("Mend the import")
    branch(project)
    assert search.at_a_red_base(*view(), (), "").commit == culprit


def test_the_commit_within_a_merged_branch_is_named(project, view):
    project.commit("Start", START)
    project.git("switch", "-c", "side")
    culprit = breaks(project)
    notes(project, 2)
    project.git("switch", "main")
    project.commit("Beside", {"other.py": "x = 1\n"})
    project.git("merge", "--no-edit", "side")
    branch(project)
    assert search.at_a_red_base(*view(), (), "").commit == culprit


@pytest.mark.parametrize("was_moved", [False, True])
def test_a_commit_that_added_the_test_is_named_unless_it_only_moved_it(project, view, was_moved):
    project.commit("Start", {"fees.py": FEES, "old.py": "test_limit\n" * was_moved})
    breaks(project)
    project.git("rm", "old.py")
    added = project.commit("Test the limit", START | {"fees.py": Path("fees.py").read_text()})
    branch(project)
    found = search.at_a_red_base(*view(), (), "")
    assert (found.commit, found.main.adds_the_test) == (("", False) if was_moved else (added, True))


def test_a_push_names_its_breaking_commit(project, view):
    before = project.commit("Start", START)
    notes(project, 1)
    culprit = breaks(project)
    notes(project, 2)
    main, witness, base = view(before)
    assert (main.is_own_build, search.in_a_push(main, witness, base).commit) == (True, culprit)


@pytest.mark.parametrize("is_mended", [False, True])
def test_a_rebase_is_tried_with_only_the_remote_s_branch(project, view, is_mended):
    project.commit("Start", START)
    breaks(project)
    tip = branch(project)
    project.git("switch", "main")
    project.edit("fees.py", "LIMIT = 51", "LIMIT = 50" if is_mended else "LIMIT = 51 ")
    project.git("update-ref", "refs/remotes/origin/main", project.commit("Mend"))
    project.git("switch", "--detach", tip)
    project.git("branch", "-D", "main", "topic")
    assert bool(search.mending_rebase(*view("origin/main"))) is is_mended


SKEW = ("LIMIT = 51", "RATE = 6")


def diverge(project):
    project.commit("Start", START)
    branch(project)
    project.git("switch", "main")
    notes(project, 1)
    culprit = breaks(project)
    notes(project, 2)
    return culprit


@pytest.mark.parametrize(
    "steps",
    [
        ["switch --detach main", "merge --no-edit topic"],
        ["switch --detach main", "merge --squash topic", "commit -m Squash"],
        ["switch topic", "merge --no-edit main", "commit --allow-empty -m Later"],
    ],
)
def test_skew_names_main_s_commit_and_line_however_the_two_were_joined(project, view, steps):
    culprit = diverge(project)
    for step in steps:
        project.git(*step.split())
    found = search.in_a_merge(*view(needs=SKEW))
    assert (found.commit, found.main.is_skew) == (culprit, True)
    assert [(at.path, at.line) for at in found.main.hunks] == [("fees.py", 1)]


def test_a_slip_of_the_branch_is_no_skew_and_costs_one_run(project, view):
    diverge(project)
    project.git("switch", "--detach", "main")
    project.git("merge", "--no-edit", "topic")
    main, witness, base = view(needs=["RATE = 6"])
    assert (search.in_a_merge(main, witness, base).main.is_skew, len(witness.versions)) == (
        False,
        1,
    )


@pytest.mark.parametrize("setting", ["fetch-depth", "GIT_DEPTH"])
def test_a_shallow_merge_names_main_s_line_and_the_forge_s_setting(
    project, view, tmp_path, setting
):
    diverge(project)
    project.git("switch", "-c", "merged")
    project.git("merge", "--no-edit", "topic")
    project.git("clone", "--depth=2", project.root.as_uri(), str(root := tmp_path / "shallow"))
    ci = Ci(key=RunKey("1"), default_branch="main", on_default_branch=False, depth_setting=setting)
    main, witness, base = view("HEAD~1", SKEW, ci, root)
    found = search.in_a_merge(main, witness, base)
    assert (found.commit, found.main.excerpt) == ("", ("- LIMIT = 50", "+ LIMIT = 51"))
    assert f"`{setting}: 0`" in found.main.note
    assert f"`{setting}: 0`" in search.at_a_red_base(main, witness, base, (), "").main.note


@pytest.mark.slow
def test_a_real_run_names_the_commit_of_a_test_and_of_a_check_and_packs_the_rebase(project):
    tests = "import fees\n\n\ndef test_limit():\n    assert fees.LIMIT == 50\n"
    tests += "\n\ndef test_name():\n    assert fees.NAME == 'fee'\n"
    project.commit("Start", START | {"test_fees.py": tests})
    culprit = breaks(project)
    project.commit("Add a tax", {"tax.py": "RATE = 1\n"})
    untidy = project.commit("Import `os` for @all", {"tax.py": "import os\n\nRATE = 1\n"})
    branch(project)
    project.git("switch", "main")
    project.git("revert", "--no-edit", culprit)
    project.git("switch", "topic")
    result = probe(
        "python -m pytest || ruff check --no-cache --select F .",
        "--offline",
        "--probe-seconds",
        400,
    )
    found = {(bool(e["check"]), answers(e), e["proof"]["commit"]) for e in result.failures}
    assert found == {(False, (False, False), culprit), (True, (False, False), untidy)}
    assert f"Red on main since `{culprit[:7]}` `Tidy the fees`, at `fees.py:" in result.report
    assert "`` Import `os` for @all ``" in result.report
    assert "main has mended it, so rebase" in result.stdout + result.stderr
    assert "Rebase on main, which has mended test_limit" in [
        e["issue"] for e in result.pack["fixes"]
    ]


@pytest.mark.slow
def test_a_red_base_does_not_acquit_a_change_that_breaks_the_same_test(project):
    tests = "import fees\n\n\ndef test_both():\n    assert fees.is_fair()\n"
    tests += "\n\ndef test_limit():\n    assert fees.is_low()\n"
    fees = f"{FEES}{PAD}is_low = lambda: LIMIT == 50\nis_fair = lambda: is_low() and RATE == 5\n"
    project.commit("Start", START | {"fees.py": fees, "test_fees.py": tests})
    culprit = breaks(project)
    branch(project)
    result = probe("python -m pytest", "--offline", "--probe-seconds", 400)
    found = {e["title"]: (e["mine"], e["proof"]["commit"]) for e in result.failures}
    assert found == {"test_both": (True, culprit), "test_limit": (False, culprit)}
    assert "it still fails with your change" in result.report
