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
