"""Test runners: a file each, listed here. Where two could claim a report, the first does."""

import re
from collections.abc import Callable

from .bazel import Bazel
from .cypress import Cypress
from .dotnet import Dotnet
from .go import Go
from .jest import Jest
from .jvm import Jvm
from .minitest import Minitest
from .mocha import Mocha
from .nextest import Nextest
from .node_test import NodeTest
from .phpunit import Phpunit
from .playwright import Playwright
from .pytest import Pytest
from .rspec import Rspec
from .runner import Runner
from .unittest import Unittest
from .vitest import Vitest

RUNNERS = (
    Bazel(),
    Pytest(),
    Jest(),
    Cypress(),
    Mocha(),
    Playwright(),
    Vitest(),
    Unittest(),
    NodeTest(),
    Go(),
    Jvm(),
    Rspec(),
    Minitest(),
    Phpunit(),
    Nextest(),
    Dotnet(),
)
UNKNOWN = Runner()


def runner_named(name: str) -> Runner:
    return next((each for each in RUNNERS if each.name == name), UNKNOWN)


def in_any_runner(part: Callable[[Runner], str], *common: str) -> re.Pattern[str]:
    """One pattern for what each runner has for `part`, and for what is `common` to all."""
    return re.compile("|".join(filter(None, (*map(part, RUNNERS), *common))))
