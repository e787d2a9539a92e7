"""The shell command that runs one test again."""

import shlex

from ...schemas.proof import Findings
from ...schemas.run import Launch, TestResult
from ..shared.checkout.files import Checkout
from ..shared.runners import runner_named
from ..shared.runners.runner import Target
from ..shared.text.sanitise import redact
from ..shared.text.secrets import REDACTED

_LONGEST_NAME = 300


def rerun_command(test: TestResult, checkout: Checkout, findings: Findings | None) -> str | None:
    """From the repository's root, with the earlier tests and the seed that the failure needs."""
    runner = runner_named(test.runner)
    launch = test.launch or (findings and findings.launch) or Launch(runner.folder(test, checkout))

    def words_for(test: TestResult) -> list[str]:
        file = test.file.removeprefix(f"{launch.folder}/")
        file = f"./{file}" if file.startswith(("-", "@")) else file
        name = test.names[-1] if test.names else ""
        if REDACTED in name or len(name) > _LONGEST_NAME:
            name = ""  # It would select nothing, so run the whole file.
        return runner.command(Target(test, file, name, launch, checkout))

    own, earlier = (
        words_for(test),
        [words_for(each) for each in (findings.after if findings else ())],
    )
    if not own or not all(earlier) or not (words := runner.after(own, earlier, launch)):
        return None
    variables = "".join(
        f"{name}={shlex.quote(value)} "
        for name, value in launch.environment.items()
        if name.isidentifier()
    )
    variables += f"{findings.hash_seed} " if findings and findings.hash_seed else ""
    command = (
        (f"cd {shlex.quote(launch.folder)} && " if launch.folder else "")
        + variables
        + shlex.join(words)
    )
    return (
        command
        if command.isprintable() and REDACTED not in redact(command) and len(command) < 1000
        else None
    )
