"""Finding the line inside new code, and the statement inside a long hunk."""

import random
import re
from textwrap import dedent

import pytest
from msgspec.structs import replace
from probing import answers, change, probe
from project import quadrant, vitest, whyred
from simulation import NO_HINTS

from whyred.sandbox.content import Content
from whyred.schemas.analysis import Frame
from whyred.schemas.bundle import Comparison
from whyred.stages.probe.hunks import File, Hunk, undone
from whyred.stages.probe.lines.mutants import mutants
from whyred.stages.probe.lines.ranking import rank
from whyred.stages.probe.lines.source import Source
from whyred.stages.probe.lines.spectrum import Spectrum
from whyred.stages.probe.lines.statements import joined, statements

FEE = """\
RATE = 2


def fee(weight, express=False):
    base = weight * RATE
    if weight > 10:
        base -= 3
    if express:
        extra = base // 2
        base += extra
    total = round(base, 2)
    return total
"""
TESTS = """\
from shop.fee import fee


def test_plain():
    assert fee(2) == 4


def test_heavy():
    assert fee(11) == 19


def test_express():
    assert fee(2, express=True) == 6
"""


def source_of(text, path="fee.py"):
    return Source(File(path, path, None, Content(dedent(text).encode())))


def ranked(text, own, *passing, loaded=(), path="fee.py", **bundle):
    def places(lines):
        return frozenset((path, each) for each in lines)

    source = source_of(text, path)
    spectrum = Spectrum(places(own), [places(own)], [*map(places, passing)], places(loaded))
    changed = {source: range(1, text.count("\n") + 1)}
    return [each.place[1] for each in rank(changed, spectrum, replace(NO_HINTS, **bundle))]


def test_lines_that_only_failing_tests_run_come_first_with_their_condition():
    found = ranked(FEE, [5, 6, 8, 9, 10, 11, 12], [5, 6, 8, 11, 12], *[[5, 6, 7, 8, 11, 12]] * 5)
    assert sorted(found[:3]) == [8, 9, 10]
    assert 7 not in found


def test_a_condition_that_keeps_every_test_from_new_code_comes_first():
    assert ranked(FEE, [5, 6, 8, 11, 12], [5, 6, 8, 9, 10, 11, 12])[0] == 6


def test_a_constant_counts_as_run_where_it_is_used():
    text = "A = 1\nB = {\n    'b': A + 1,\n}\nC = 3\ndef f():\n    return B\n"
    assert sorted(ranked(text, [7], loaded=[1, 2, 3, 5, 6])[:4]) == [1, 2, 3, 7]


def test_code_that_is_only_loaded_is_not_ranked():
    text = "def f():\n    return 1\nsetup(2)\n"
    source, own = source_of(text), frozenset({("fee.py", 2)})
    spectrum = Spectrum(own, [own], loaded=frozenset({("fee.py", 3)}))
    assert rank({source: [3]}, spectrum, NO_HINTS) == []


def test_the_raising_line_and_what_feeds_it_break_a_tie():
    found = ranked(FEE, [5, 6, 7, 8, 9, 10], frames=(Frame("fee.py", 9),))
    assert found[0] == 9
    assert sorted(found[1:3]) == [5, 7]


def test_a_text_that_only_the_result_has_breaks_a_tie():
    text = "function f(a) {\n  const b = a.trim().split(' ', 2 + 1);\n  return b.join('_');\n}\n"
    compared = Comparison(expected="a-b", actual="a_b")
    assert ranked(text, [2, 3], path="f.ts")[0] == 2
    assert ranked(text, [2, 3], path="f.ts", comparison=compared)[0] == 3


def test_small_edits_leave_strings_and_comments_alone():
    source = source_of("x = 'a < 1' if a < b else c  # a + 2\n")
    edited = [each.applied(source).data.decode() for each in mutants(source, 1)]
    assert edited == [f"x = 'a < 1' if a {each} b else c  # a + 2\n" for each in ("<=", ">", ">=")]


def rewritten(old, new):
    old, new = ("".join(f"{line}\n" for line in side).encode() for side in (old, new))
    file = File("a.py", "a.py", Content(old), Content(new))
    return Hunk(file, range(new.count(b"\n")), old, new)


def test_the_statements_of_a_hunk_together_undo_it():
    draw = random.Random(1)
    words = ["", "total = price * 2", "total += tax", "print(total, tax)", "save(order)", "x = ["]
    for _ in range(200):
        hunk = rewritten(*(draw.choices(words, k=draw.randint(1, 9)) for _ in range(2)))
        parts = statements(hunk)
        assert undone([joined(parts)]) == undone([hunk])


def test_an_undone_statement_keeps_its_new_indentation():
    hunk = rewritten(["a = one(1)", "b = two(2)"], ["if c:", "    a = one(1)", "    b = two(3)"])
    text = undone(statements(hunk)[-1:])["a.py"].data
    assert text == b"if c:\n    a = one(1)\n    b = two(2)\n"


def test_without_experiments_a_new_test_of_new_code_is_not_stale(project):
    test = "import { camel } from '../src/camel.js';\ntest('camel', () => {\n  expect(camel('a')).toBe('aB');\n});\n"
    code = "export function camel(name) {\n  return name + 'b';\n}\n"
    change(project, {"package.json": "{}"}, {"src/camel.js": code, "tests/a.test.js": test})
    error = "AssertionError: expected 'ab' to be 'aB'\n    at /ci/tests/a.test.js:3:3"
    result = whyred("run", vitest(camel=error), "--base", "main")
    assert quadrant(result.failure) == ("app_code", "deterministic")
    assert result.failure["suspects"][0]["path"] == "src/camel.js"
    assert "the new code and its new test disagree" in result.report


@pytest.mark.slow
def test_a_slip_in_new_code_is_ranked_first_and_not_called_proved(project):
    head = {"shop/fee.py": FEE.replace("+=", "-="), "tests/test_fee.py": TESTS}
    change(project, {"shop/__init__.py": ""}, head)
    result = probe("python -m pytest")
    failure, proof = result.failure, result.failure["proof"]
    assert (answers(failure), proof["culprits"]) == ((True, False), [])
    assert failure["suspects"][0] == {"path": "shop/fee.py", "line": 10}
    assert sorted(each["line"] for each in proof["ranked"][:3]) == [8, 9, 10]
    assert proof["runs"] <= 7
    assert "releases" not in result.stderr  # A new test never passed with earlier packages.
    for text in (result.report, result.stdout):
        assert "the new code and its new test disagree" in text
        assert "assert fee(2, express=True) == 6" in text
        assert "passes with `+=` in place of `-=`" in text
    (fix,) = result.pack["fixes"]
    assert (fix["path"], fix["line"], fix["confidence"] < 1) == ("shop/fee.py", 10, True)
    assert "make the test expect" not in fix["agent_prompt"]


@pytest.mark.slow
def test_new_tests_that_fail_for_one_slip_share_their_runs_and_their_entry(project):
    more = "\n\ndef test_text():\n    assert str(fee(4, express=True)).index('12') == 0\n"
    head = {"shop/fee.py": FEE.replace("+=", "-="), "tests/test_fee.py": TESTS + more}
    change(project, {"shop/__init__.py": ""}, head)
    result = probe("python -m pytest")
    assert [each["suspects"][0]["line"] for each in result.failures] == [10, 10]
    assert len(result.triage["report"]["causes"]) == 1
    assert min(each["proof"]["runs"] for each in result.failures) == 3


@pytest.mark.slow
def test_a_long_hunk_is_narrowed_and_nothing_inferred_stands_beside_its_proof(project):
    def total(indent, last):
        steps = [f"total += len(str({n} * weight))" for n in range(12)]
        steps[7] = f"total += weight {last} 3"
        return "".join(f"{indent}{step}\n" for step in steps)

    start, end = "def fee(weight):\n    total = 0\n", "    return total\n"
    test = "from fee import fee\n\ndef test_fee():\n    assert fee(1) == 17\n"
    base = {"fee.py": start + total(" " * 4, "+") + end, "test_fee.py": test}
    change(project, base, {"fee.py": f"{start}    if weight:\n{total(' ' * 8, '-')}{end}"})
    result = probe("python -m pytest")
    assert result.failure["proof"]["culprits"] == [{"path": "fee.py", "line": 11, "end": 11}]
    assert re.search(r"- total \+= weight \+ 3\n *\+ +total \+= weight - 3\n +It", result.stdout)
    assert "missing_history" in result.degraded
    for doubt in ("Inferred", "No history", "come from rules"):
        assert doubt not in result.report + result.stdout


@pytest.mark.slow
def test_a_proved_caller_leads_on_to_the_new_code_that_it_calls(project):
    base = {
        "cart.py": "def total(weight):\n    return weight * 2\n",
        "test_cart.py": "from cart import total\n\ndef test_total():\n    assert total(2) == 4\n",
    }
    caller = "from fee import fee\ndef total(weight):\n    return fee(weight)\n"
    change(project, base, {"cart.py": caller, "fee.py": FEE.replace("RATE = 2", "RATE = 3")})
    proof = probe("python -m pytest").failure["proof"]
    assert [each["path"] for each in proof["culprits"]] == ["cart.py"]
    assert (proof["ranked"][0]["path"], proof["ranked"][0]["line"]) == ("fee.py", 1)


@pytest.mark.parametrize(("path", "words"), [("a.py", {"rsplit"}), ("a.js", {"shift"})])
def test_small_edits_keep_to_the_methods_of_the_language(path, words):
    assert {each.new for each in mutants(source_of("a.split().pop()\n", path), 1)} == words
