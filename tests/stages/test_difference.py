"""Where an error's first line hides the values, the report has the runner's own diff."""

import pytest
from hooking import INSTALLED, PYTEST, needs_runners
from probing import probe

from whyred.schemas.run import Error
from whyred.stages.report.difference import lines_of

LONG = "{name: 'abcdefghijklmnopqrstuvwxyz', items: [1, 2, 3], more: {x: 1}, total: %d}"
IN_PYTHON = "dict(name='abcdefghijklmnopqrstuvwxyz', total=%d, zone='abcdefghijklmnopqrstuvwxyz')"


@needs_runners
@pytest.mark.parametrize(
    ("command", "file", "source", "lines"),
    [
        (
            "node_modules/.bin/vitest run --globals",
            "a.test.js",
            f"it('sums', () => {{ expect({LONG % 5}).toEqual({LONG % 6}) }})",
            ["- Expected", "+ Received", '-   "total": 6,', '+   "total": 5,'],
        ),
        (
            "node_modules/.bin/mocha",
            "test/a.mjs",
            f"import {{expect}} from 'chai'; it('sums', () => {{ expect({LONG % 5}).to.eql({LONG % 6}) }})",
            ["+ expected - actual", '-  "total": 5', '+  "total": 6'],
        ),
        (
            PYTEST,
            "test_a.py",
            f"def test_sums():\n    assert {IN_PYTHON % 5} == {IN_PYTHON % 6}",
            ["Differing items: {'total': 5} != {'total': 6}"],
        ),
    ],
    ids=["vitest", "mocha", "pytest"],
)
def test_two_long_values_are_shown_by_their_difference(project, command, file, source, lines):
    (project.root / "node_modules").symlink_to(INSTALLED / "node_modules")
    project.write({"package.json": "{}", file: source})
    result = probe(command, "--no-probe")
    assert "\n".join(["```diff", *lines, "```"]) in result.report
    assert f"     {lines[-1]}\n" in result.stdout


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (Error("assert 'a' == 'b'\n- b\n+ a"), "assert 'a' == 'b'"),
        (Error("ValueError: too long...", "total = (a\n    + b)"), "ValueError: too long..."),
        (Error("toMatchSnapshot()\n- Snapshot\n+ Received\n- a\n+ b"), "toMatchSnapshot() - a + b"),
    ],
)
def test_nothing_is_added_where_the_first_line_tells_all_that_is_known(error, shown):
    assert lines_of(error, shown) == ()


def test_two_long_strings_are_shown_whole():
    stack = '    at a.test.js:1:1\n\nExpected: "a?v=1&v=2"\nReceived: "a?v=2&v=1"'
    error = Error("AssertionError: expected 'a…' to deeply equal 'a…'", stack)
    assert lines_of(error, error.message) == ('Expected: "a?v=1&v=2"', 'Received: "a?v=2&v=1"')


def test_a_long_diff_is_cut():
    message = "Snapshot mismatched\n" + "".join(f"+ line {n}\n" for n in range(30))
    assert lines_of(Error(message), "")[-2:] == ("+ line 7", "… and 22 more")
