"""What is said of a step that fails, where whyred knows nothing of its program."""

import json

import pytest

from whyred.checkout.files import Checkout
from whyred.ecosystems.command import Invocation
from whyred.ecosystems.command.gaps import gaps
from whyred.ecosystems.log import completed
from whyred.schemas import run as schema

SCRIPTS = {"lint": "spell . && tidy src", "types": "typer --all", "docs": "docgen"}
LINT, TYPES = "> a@1 lint\n> spell . && tidy src\n", "> a@1 types\n> typer --all\n"
ALL = "pnpm lint && pnpm types && pnpm vitest run"


@pytest.mark.parametrize(
    ("line", "log", "started_a_runner", "said"),
    [
        (
            ALL,
            LINT,
            False,
            "one of `spell .`, `tidy src`, so `typer --all`, `vitest run` never ran.",
        ),
        (ALL, LINT + TYPES, False, "`typer --all`, so `vitest run` never ran."),
        (ALL, LINT + TYPES, True, "one of `typer --all`, `vitest run`."),
        (ALL, f"{LINT}{TYPES}vitest is odd", False, "one of `typer --all`, `vitest run`."),
        ("pnpm types && pnpm -s docs", TYPES, False, "one of `typer --all`, `docgen`."),
        ("docgen && pytest", "", False, "`docgen`, so `pytest` never ran."),
    ],
)
def test_the_log_shows_how_far_the_command_came(project, line, log, started_a_runner, said):
    project.write({"package.json": json.dumps({"scripts": SCRIPTS})})
    checkout = Checkout(project.root)
    invocation = Invocation(("sh", "-c", line), project.root, {}, log, started_a_runner)
    run = schema.TestRun(tuple(completed([], 1, log, checkout.paths)))
    [gap] = gaps(run, 1, invocation, checkout)
    assert gap.detail == f"The command failed at {said}"
