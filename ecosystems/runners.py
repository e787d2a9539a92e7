"""Lists the test runners. Where two could claim a report, the first does.

They are loaded by name, as the languages are, so that no file here imports an ecosystem.
"""

import re
from collections.abc import Callable
from pkgutil import resolve_name

from .runner import Runner

_CLASSES = (
    "bazel:Bazel",
    "python.pytest:Pytest",
    "javascript.jest:Jest",
    "javascript.cypress:Cypress",
    "javascript.mocha:Mocha",
    "javascript.playwright:Playwright",
    "javascript.vitest:Vitest",
    "python.unittest:Unittest",
    "javascript.node_test:NodeTest",
    "go.runner:Go",
    "jvm.runner:Jvm",
    "ruby.rspec:Rspec",
    "ruby.minitest:Minitest",
    "php.phpunit:Phpunit",
    "rust.nextest:Nextest",
    "rust.cargo:Cargo",
    "dotnet.runner:Dotnet",
)
RUNNERS: tuple[Runner, ...] = tuple(resolve_name(f"{__package__}.{name}")() for name in _CLASSES)
UNKNOWN = Runner()


def runner_named(name: str) -> Runner:
    return next((each for each in RUNNERS if each.name == name), UNKNOWN)


def in_any_runner(part: Callable[[Runner], str], *common: str) -> re.Pattern[str]:
    """One pattern for what each runner has for `part`, and for what is `common` to all."""
    return re.compile("|".join(filter(None, (*map(part, RUNNERS), *common))))
