"""No one file costs the whole diff."""

import os
import resource
from pathlib import Path

import pytest
from project import vitest, whyred

from whyred.checkout.files import Checkout
from whyred.stages.normalise.change import ChangeSource

NAMES = [
    "plan b/x",
    "a/a b/b",
    "x and y",
    "end ",
    'q" b/"',
    "tab\tb/é",
    "new\nline",
    "\\N",
    "@@ -1",
]
GOOD = "diff --git a/ok b/ok\n--- a/ok\n+++ b/ok\n@@ -1 +1 @@\n-a\n+b\n"


def from_text(text):
    Path("change.diff").write_text(text)
    return ChangeSource(diff=Path("change.diff")).find(Checkout(Path()))


@pytest.mark.slow
@pytest.mark.parametrize("deed", ["add", "edit", "hide", "move", "delete"])
def test_every_name_comes_through_as_it_is(project, deed):
    files = {name: f"{n}\n" * 9 for n, name in enumerate(NAMES)}
    base = project.commit(files={} if deed == "add" else files)
    if deed in ("move", "delete"):
        project.git("--literal-pathspecs", "rm", "--", *files)
    if deed != "delete":
        files = {"to b/" * (deed == "move") + name: f"{text}more\n" for name, text in files.items()}
    if deed == "hide":
        Path(".git/info/attributes").write_text("* -diff\n")
    project.commit(files={} if deed == "delete" else files)
    change = ChangeSource(base).find(Checkout(Path()))
    assert {each.path for each in change.hunks} == set(files)
    assert {each.moved_from for each in change.hunks} - {""} == set(NAMES * (deed == "move"))


@pytest.mark.parametrize("escape", ["\\N", "\\x", "\\u12", "\\777", "\\377", "\\"])
@pytest.mark.parametrize("header", ["", 'diff --git "a/{0}" "b/{0}"\n'])
def test_no_escape_in_a_quoted_name_raises(escape, header):
    text = (header + '--- "a/{0}"\n+++ "b/{0}"\n@@ -1 +1 @@\n-a\n+b\n').format(f"odd{escape}")
    assert [each.path[:3] for each in from_text(text + GOOD).hunks] == ["odd", "ok"]


@pytest.mark.parametrize(
    "hunk", ["@@ -1,5 +1,5 @@\n-a\n", f"@@ -{'9' * 5000} +1 @@\n", "@@ x\n"], ids=len
)
def test_a_broken_file_is_named_and_the_rest_is_read(hunk):
    change = from_text(f"diff --git a/odd b/odd\n--- a/odd\n+++ b/odd\n{hunk}{GOOD}")
    assert ([each.path for each in change.hunks], change.opaque) == (["ok"], True)
    assert "`odd`" in change.gaps[0]


@pytest.mark.slow
def test_a_huge_file_is_named_and_the_rest_is_read(shop):
    Path("rows.csv").write_text(("1," * 500 + "\n") * 21_000)
    shop.edit("shop/prices.py", ">=", ">")
    shop.commit()
    result = whyred("run", vitest(adds="Error: no\n    at f (shop/prices.py:2:1)"))
    assert "`rows.csv`" in result.degraded["partial_diff"]
    assert "a changed line" in result.report


@pytest.fixture
def longest_command():
    """Linux allows a quarter of the stack, so a smaller one makes do with fewer files."""
    usual = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, usual[1]))
    yield os.sysconf("SC_ARG_MAX")
    resource.setrlimit(resource.RLIMIT_STACK, usual)


@pytest.mark.slow
def test_more_names_than_fit_on_a_command_line(project, longest_command):
    base = project.commit(files={".gitattributes": "* -diff\n"})
    folder = "/".join(["generated" * 25] * 14)
    number = longest_command // len(folder) + 1
    project.commit(files={f"{folder}/{n}": "x\n" for n in range(number)})
    assert len(ChangeSource(base).find(Checkout(Path())).hunks) == number
