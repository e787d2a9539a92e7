"""The shell command that runs one test again."""

import shlex

from ...schemas.run import TestResult
from ..shared.checkout.files import Checkout
from ..shared.runners import runner_named
from ..shared.text.sanitise import REDACTED

_LONGEST_NAME = 300


def rerun_command(test: TestResult, checkout: Checkout) -> str | None:
    """From the repository's root."""
    directory = checkout.subfolder
    file = test.file.removeprefix(f"{checkout.subfolder}/")
    file = f"./{file}" if file.startswith(("-", "@")) else file
    name = test.names[-1] if test.names else ""
    if REDACTED in name or len(name) > _LONGEST_NAME:
        name = ""  # It would select nothing, so run the whole file.
    words = runner_named(test.runner).command(test, file, name, checkout.paths)
    command = (f"cd {shlex.quote(directory)} && " if directory else "") + shlex.join(words)
    return command if words and command.isprintable() and len(command) < 1000 else None
