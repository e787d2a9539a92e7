"""Builds the shell commands that run one test again, and that update its snapshot."""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.folders import relative
from ...ecosystems.command.course import with_one_hook
from ...ecosystems.runner import Target
from ...ecosystems.runners import runner_named
from ...plumbing.sanitise import redact
from ...plumbing.secrets import REDACTED
from ...schemas.bundle import Bundle, Snippet
from ...schemas.disturbance import Disturbance
from ...schemas.run import Launch, TestResult
from ...schemas.triage import Reported

_LONGEST_NAME = 300
_LONGEST_COMMAND = 1000
_MOST_SUSPECTED = 3


class Verify(NamedTuple):
    """This is what `whyred verify` must be told about a run."""

    command: str = ""  # for a shell; empty where it is not known
    folder: str = ""  # in which it ran, from the root
    options: tuple[str, ...] = ()


def verify_command(verify: Verify, *, counts_all: bool) -> str | None:
    options = [*verify.options, "--all"] if counts_all else verify.options
    words = ["whyred", "verify", *options, "--", *_as_one_command(verify.command)]
    return _shell_line(words, Launch(verify.folder), {})


def rerun_command(test: TestResult, checkout: Checkout, bundle: Bundle | None) -> str | None:
    """Builds the command that repeats a failure, with its earlier tests and its seed."""
    runner, findings = runner_named(test.runner), bundle and bundle.findings
    if test.check and not (findings and findings.whole_command):
        step = test.launch and with_one_hook(test.launch, test.check.hook)
        return (
            _shell_line([*step.words], step, {})
            if step and "$" not in "".join(step.words)
            else None
        )
    launch = test.launch or (findings and findings.launch) or Launch(runner.folder(test, checkout))
    test = replace(test, is_renamed=True) if findings and findings.is_renamed else test
    trigger = findings and findings.proof.trigger
    disturbance = (trigger and trigger.disturbance) or Disturbance()
    provoking = ["whyred", "provoke", *disturbance.flags, "--"] if disturbance.flags else []

    def after(earlier: Sequence[TestResult]) -> str | None:
        targets = (_target(each, launch, checkout) for each in (test, *earlier))
        own, *others = (runner.command(each._replace(disturbance=disturbance)) for each in targets)
        words = runner.after(own, others, launch) if own and all(others) else []
        variables = findings.variables if findings else {}
        return _shell_line([*provoking, *words], launch, variables) if words else None

    if findings and findings.whole_command:
        words = [*provoking, *_as_one_command(findings.whole_command)]
        return _shell_line(words, Launch(findings.whole_folder), findings.variables)
    if findings and (findings.after or trigger):
        return after(findings.after or findings.beside)
    suspected = _suspected_polluters(bundle) if bundle else []
    return after(suspected) or after(())


def update_command(reported: Reported) -> str | None:
    """Builds the command that updates a snapshot, unless an earlier test may have spoilt it."""
    test, entry, bundle = reported.failure.test, reported.entry, reported.bundle
    runner = runner_named(test.runner)
    if not entry.command or entry.mine is False or entry.rerun_helps:
        return None
    if bundle and ((bundle.findings and bundle.findings.after) or _suspected_polluters(bundle)):
        return None
    is_stale = runner.stale_snapshot and re.search(runner.stale_snapshot, test.error.message)
    return f"{entry.command} {runner.updates_snapshots}" if is_stale else None


def _as_one_command(line: str) -> list[str]:
    """Gives the words of a line, or those of a shell that runs it if it is more than words."""
    with suppress(ValueError):
        if shlex.join(words := shlex.split(line)) == line and "=" not in words[0]:
            return words
    return ["sh", "-c", line]


def _suspected_polluters(bundle: Bundle) -> list[TestResult]:
    """Lists earlier tests that write what this one reads, unless it also failed alone."""
    if bundle.findings and bundle.findings.proof.head.failed:
        return []
    writers = [
        t for t in bundle.failure.earlier if any(_has_source(t, each) for each in bundle.neighbours)
    ]
    return writers[:_MOST_SUSPECTED][::-1]


def _has_source(test: TestResult, source: Snippet) -> bool:
    """Says whether a test has this source. A report may add groups and parameters to its name."""
    named = re.compile(rf"(?:^| ){re.escape(source.name)}(?:$|\[)")
    return test.file == source.path and any(map(named.search, test.names[-1:]))


def _target(test: TestResult, launch: Launch, checkout: Checkout) -> Target:
    file = test.file.removeprefix(f"{launch.folder}/")
    if launch.folder and test.file in checkout.files:
        file = relative(test.file, launch.folder)
    file = f"./{file}" if file.startswith(("-", "@")) else file
    name = test.names[-1] if test.names else ""
    if any(REDACTED in each or len(each) > _LONGEST_NAME for each in test.names):
        name = ""  # It would select nothing, so run the whole file.
    return Target(test, file, name, launch, checkout)


def _shell_line(words: list[str], launch: Launch, variables: Mapping[str, str]) -> str | None:
    """Joins words into a shell line. Returns None if it holds a secret, or is unfit to copy."""
    assigned = {**launch.environment, **variables}
    parts = (
        launch.folder and f"cd {shlex.quote(re.sub('^-', './-', launch.folder))} &&",
        *(f"{shlex.join(each)} &&" for each in launch.before),
        *(f"{k}={shlex.quote(v)}" for k, v in assigned.items() if k.isidentifier()),
        shlex.join(words),
    )
    line = " ".join(filter(None, parts))
    is_fit = line.isprintable() and len(line) < _LONGEST_COMMAND and REDACTED not in redact(line)
    return line if is_fit else None
