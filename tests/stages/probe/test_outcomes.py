"""When is a run's failure the one that the report has?"""

import pytest

from whyred.schemas.run import Error, Status, TestResult
from whyred.stages.probe.outcomes import seen_in


def failed(message, line):
    error = Error(message, f"E   {message}\n\ntest_a.py:{line}: AssertionError")
    return TestResult("test_a", "test_a.py", ("test_a",), Status.FAILED, errors=(error,))


@pytest.mark.parametrize(
    ("message", "line", "is_seeded", "is_the_same"),
    [
        ("assert {'b'} == set()", 7, True, True),
        ("AssertionError: assert {'b'} == set()", 7, True, True),
        ("assert {'b'} == set()", 7, False, False),
        ("assert {'b'} == set()", 6, True, False),
        ("KeyError: 'b'", 7, True, False),
    ],
)
def test_only_a_seed_may_give_other_values_and_only_at_the_same_statement(
    message, line, is_seeded, is_the_same
):
    reported = failed("assert {'a'} == set()", 7)
    seen = seen_in([failed(message, line)], reported, 1, lambda *_: "")
    assert seen._replace(is_seeded=is_seeded).has_error_of(reported) is is_the_same


def test_values_that_only_the_diff_shows_tell_two_failures_apart():
    def values(total):
        stack = f"    at a.test.js:1:1\n\n- Expected\n+ Received\n\n-  total: 6\n+  total: {total}"
        error = Error("expected { …(4) } to deeply equal { …(4) }", stack)
        test = TestResult("sums", "a.test.js", ("sums",), Status.FAILED, errors=(error,))
        return seen_in([test], test, 1, lambda *_: "").values

    assert values(5) == values(5) != values(4)
