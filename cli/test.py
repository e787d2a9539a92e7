"""`whyred test`."""

import hashlib
import re
import shlex
import shutil
import signal
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from .. import forges
from ..checkout.files import Checkout
from ..checkout.sealed_source import log_to_keep
from ..ecosystems.command import Invocation
from ..ecosystems.command.checks import with_checks
from ..ecosystems.command.halt import halt_of
from ..ecosystems.hooking import STEERED, Hooks
from ..ecosystems.log import completed
from ..forges.forge import Forge
from ..machine import outputs
from ..plumbing.sanitise import learn
from ..sandbox.janitor import MARK, workplace
from ..sandbox.snapshot import take_snapshot
from ..schemas.run import RUN_ID, Report, Status, TestResult, TestRun
from . import environment, forge
from .options import Terms, Triaging
from .run import Tested, run
from .tee import Ended, tee
from .terminal import sparing_the_rest, warn


def test(words: Sequence[str], options: Triaging, terms: Terms, *, probes: bool) -> int:
    """Whatever goes wrong in whyred, the command runs, and its exit status is ours."""
    has_gate, words = bool(options.gate), as_program(words)
    outputs.clear(terms.out)
    host = forges.detect(environment.variable)
    variables = forge.environment_of_tests(host, comments=options.comment)
    with ExitStack() as stack:
        hooks, before = None, None
        with sparing_the_rest("the runner's report"):
            folder = stack.enter_context(workplace())
            checkout = Checkout(options.repo)
            before = take_snapshot(checkout) if probes else None
            hooks = Hooks(folder, checkout.root, variables)
            variables = hooks.environment() | {MARK: str(folder)}
        ended = tee(words, variables)
        # So that the scratch copy is gone before we are.
        stack.callback(
            signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler)
        )
        with sparing_the_rest("the triage"), suppress(KeyboardInterrupt):
            command = shlex.join(words) if probes and not ended.was_aborted else None
            invocation = Invocation(tuple(words), Path.cwd(), variables, ended.log)
            tested = Tested(command=command, snapshot=before, invocation=invocation)
            status = _triage(ended, hooks, tested, options, terms, host)
            if not has_gate:
                return ended.status
            return (ended.status or status) if ended.was_aborted else status
    if has_gate:
        warn("`--fail-on` could not be decided, so it fails.")
    return ended.status or int(has_gate)


def as_program(words: Sequence[str]) -> Sequence[str]:
    """A line for a shell, and a command that sets variables first, each need a program to run."""
    if len(words) == 1 and re.search(r"\s", words[0]) and not shutil.which(words[0]):
        return ["sh", "-c", words[0]]
    return ["env", *words] if re.match(r"\w+=", words[0]) else words


def _triage(
    ended: Ended, hooks: Hooks | None, tested: Tested, options: Triaging, terms: Terms, host: Forge
) -> int:
    checkout = Checkout(options.repo)
    reports = completed(
        hooks.reports(checkout.paths, checkout.root) if hooks else [],
        ended.status,
        ended.log,
        checkout.paths,
    )
    were_loaded, stopped_before_tests = bool(hooks and hooks.were_loaded), False
    if ended.status and tested.invocation:
        invocation = tested.invocation._replace(started_a_runner=were_loaded or not hooks)
        tested = replace(tested, invocation=invocation)
        reports = with_checks(reports, invocation, checkout)
        never_ran = () if were_loaded else halt_of(reports, invocation, checkout).never_ran
        stopped_before_tests = any(step.runner for step in never_ran)
    has_findings = any(test.check for report in reports for test in report.tests[:1])
    if ended.status and not (has_findings or were_loaded or stopped_before_tests):
        warn(
            f"the command started none of {STEERED}, so only its output is read."
            " Where it can write a report, `whyred run REPORT` tells its tests apart."
        )
    if not reports:  # It passed, and that is all that is known.
        reports = [Report("the exit status", [TestResult(RUN_ID, "", (), Status.PASSED)])]
        options = replace(options, write_history=False)
    digest = hashlib.sha256(f"{ended.seconds}{ended.log}".encode()).hexdigest()[:16]
    tested = replace(
        tested,
        run=TestRun(tuple(reports), digest=digest),
        exit_code=ended.status,
        seconds=ended.seconds,
    )
    learn(ended.log)
    status = run(tested, options, terms, checkout, host)
    if ended.status:
        with suppress(OSError):  # That the outputs can't be written has been said.
            outputs.write_log(terms.out, log_to_keep(ended.log, checkout))
    return status
