"""Keeps the variables that whyred drops for its own sake, so that the tests still get them."""

import os
from collections.abc import Generator, Mapping
from contextlib import contextmanager

_dropped: dict[str, str] = {}  # Like the environment, this is process-wide.


@contextmanager
def kept_for_the_command() -> Generator[None]:
    """Remember the variables that are removed within."""
    before = dict(os.environ)
    yield
    _dropped.clear()
    _dropped.update({name: value for name, value in before.items() if name not in os.environ})


def restored(environment: Mapping[str, str]) -> dict[str, str]:
    return {**_dropped, **environment}
