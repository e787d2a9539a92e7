"""Release ffbf7fc began some messages at another place, and what it stored still counts."""

import pytest

from whyred.ecosystems.reading.printed import error_in
from whyred.ecosystems.reading.results import broken, error_from
from whyred.history.older_errors import same_in_earlier_releases
from whyred.history.signature import keys_of
from whyred.schemas.history import PastError
from whyred.schemas.run import Error

QUOTED = "/app/fee.js:2\nfunction fee(rate {}\n                  ^\n\nSyntaxError: Unexpected token"


@pytest.mark.parametrize(
    ("error", "before"),
    [
        (error_in("sh: 1: go: not found"), ": not found"),
        (error_from(f"{QUOTED}\n    at load (/app/a.js:1:1)"), QUOTED),
    ],
)
def test_an_error_is_found_under_the_signature_that_it_had(error, before):
    def stored(message):
        keys = keys_of(broken("", "unknown", Error(message, error.stack)))
        return PastError(keys.signature, keys.site, keys.sample, (1,))

    test, same = broken("", "unknown", error), stored(before)
    assert keys_of(test).signature != same.signature
    assert same_in_earlier_releases(test, keys_of(test), [stored("Other"), same]) == [same]
