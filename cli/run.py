"""`whyred run`."""

import os
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec.structs import asdict

from .. import forges
from ..checkout.files import Checkout
from ..ecosystems.command import Invocation
from ..ecosystems.languages import LANGUAGES
from ..forges.forge import Forge, StoredHistory
from ..machine import outputs
from ..machine.job import Inputs, Job
from ..machine.triage import triage
from ..plumbing.text import count
from ..sandbox.settings import ProbeSettings
from ..sandbox.snapshot import Snapshot
from ..schemas.run import TestRun
from ..schemas.triage import TriagedRun
from ..stages.normalise.change import ChangeSource
from ..stages.report import gate
from ..stages.report.annotations import annotations
from ..stages.report.causes import causes
from ..stages.report.commands import Verify
from ..stages.report.headline import rerun_helps
from . import environment, forge, kept_history, summary
from .code_quality import findings
from .jobs import announce, context_of, record, rendered
from .models import ModelSettings, answers_folder, consulting
from .options import FOLDER, Terms, Triaging, history_file, parse_allowances
from .terminal import progress_shown, say, show_progress, sparing_the_rest, warn

_PREFIXES = [name for each in LANGUAGES for name in each.environment_variables]


@dataclass(frozen=True, kw_only=True)
class Tested:
    """A test run that has ended."""

    reports: tuple[str, ...] = ()
    run: TestRun | None = None  # in their place, where whyred ran the tests itself
    invocation: Invocation | None = None  # how whyred ran them
    exit_code: int = 0
    command: str | None = None  # for a shell. With it, experiments are allowed.
    seconds: float | None = None
    snapshot: Snapshot | None = None
    folder: Path = field(default_factory=Path.cwd)


def run(
    tested: Tested,
    options: Triaging,
    terms: Terms,
    checkout: Checkout | None = None,
    host: Forge | None = None,
) -> int:
    outputs.clear(terms.out)
    host = host or forges.detect(environment.variable)
    is_main = host.ci.on_default_branch if host.ci else bool(options.write_history)
    history = history_file(options.history, options.name)
    stored = _stored_history(host, options)
    if stored:
        with sparing_the_rest("the stored history"):
            kept_history.fetch(stored, history)
    inputs = Inputs(
        reports=tested.reports,
        run=tested.run,
        invocation=tested.invocation,
        history=history,
        stored=(history, options.calibration, answers_folder(terms)),
        repo=options.repo,
        source=ChangeSource(options.base, options.diff, host.ci, host.diff),
        reruns=tuple(options.rerun or ()),
        exit_code=tested.exit_code,
        probing=_probe_settings(tested, options, terms, host),
        prefixes=[Path(each) for each in map(environment.variable, _PREFIXES) if each],
        is_merged=is_main,
    )
    job = Job(inputs, checkout)
    models = ModelSettings(
        terms, options.model, options.all_owners, options.calibration, edited=job.edited
    )
    writes_history = is_main and options.write_history is not False
    if options.write_history and not is_main:
        warn("`--write-history` is ignored: the CI says that this is not the default branch.")
    status = announce(job)
    with consulting(models) as client, progress_shown():
        (result,) = triage([job], client)
    context = replace(context_of(job.checkout, models, host.ci), name=options.name)
    context = replace(context, verify=_verify(tested, options, terms, job.checkout, host))
    context = replace(
        context, patch_file=_patch_file(terms, job.checkout, host) if result.patch else ""
    )
    documents = rendered(job, result, context)
    report = documents.report
    written = None
    try:
        outputs.write(terms.out, documents)
        written = terms.out
    except OSError as error:
        warn(f"the outputs could not be written to {terms.out} ({error.strerror})")
    recorded = writes_history and bool(job.run.of_tests.reports) and record(job, result.reported)
    answers = {"new": len(gate.caught(result.reported, ["new"])), "history-written": recorded}
    answers |= {"rerun-helps": False}
    with sparing_the_rest("the summary"):
        found = causes(documents.run.triage)
        answers |= {"causes": len(found), "rerun-helps": rerun_helps(result.triage)}
        summary.show(documents.run.triage, context.branch, written)
        forge.annotate(host, annotations(found), job.checkout)
    if stored and recorded:
        with sparing_the_rest("the stored history"):
            kept_history.store_again(stored, history)
    health = ""
    if host.has_summary and host.ci and is_main and recorded:
        with sparing_the_rest("the suite's health"):
            from .history import job_summary  # Only these runs pay for its imports.

            health = job_summary(inputs.history, job.checkout, host.ci)
    forge.hand_over(host, report + health, asdict(result.triage.totals) | answers)
    if written and host.ci:
        with sparing_the_rest("the Code Quality report"):
            red = findings(documents.run.triage, context)
            forge.write_code_quality(host, red, written)
    if invitation := host.invitation():
        say(invitation, dim=True)
    elif options.comment:
        with sparing_the_rest("the comment"):
            forge.comment(host, report, options.name, red=result.triage.needs_attention)
    return status or _gate(result, options.gate)


def _stored_history(host: Forge, options: Triaging) -> StoredHistory | None:
    if not options.keep_history:
        return None
    if not (stored := host.stored_history(history_file(None, options.name).name)):
        warn("`--keep-history` is ignored: whyred knows no package registry in this CI.")
    return stored


def _probe_settings(
    tested: Tested, options: Triaging, terms: Terms, host: Forge
) -> ProbeSettings | None:
    if not tested.command:
        return None
    variables = forge.environment_of_tests(host, comments=options.comment)
    return ProbeSettings(
        command=tested.command,
        folder=tested.folder.resolve(),
        environment={name: value for name, value in variables.items() if name not in host.channels},
        seconds=options.probe_seconds,
        setup=options.probe_setup,
        allowances=parse_allowances(options.probe_allow),
        may_fetch=not terms.offline,
        outputs=[
            terms.out,
            history_file(options.history, options.name),
            *map(Path, tested.reports),
        ],
        snapshot=tested.snapshot,
        first_run_seconds=tested.seconds,
        progress=show_progress,
    )


def _verify(
    tested: Tested, options: Triaging, terms: Terms, checkout: Checkout, host: Forge
) -> Verify:
    """The fix may be made on another machine, where no path of the CI's means anything."""
    command = tested.command or shlex.join(tested.invocation.words if tested.invocation else ())
    root, out, here = checkout.root, terms.out.resolve(), tested.folder.resolve()
    here = here if command and here.is_relative_to(root) else root
    elsewhere = str(FOLDER if host.ci else out)
    place = os.path.relpath(out, here) if out.is_relative_to(root) else elsewhere
    given = {"--out": "" if place == str(FOLDER) else place, "--probe-setup": options.probe_setup}
    words = (word for option in given.items() if option[1] for word in option)
    return Verify(command, "/".join(here.relative_to(root).parts), tuple(words))


def _patch_file(terms: Terms, checkout: Checkout, host: Forge) -> str:
    """Names the file from the root, where git applies it. From CI it must first be downloaded."""
    file = outputs.place_of_extra(terms.out.resolve(), outputs.FIX_PATCH)
    if file.is_relative_to(checkout.root):
        return file.relative_to(checkout.root).as_posix()
    return file.name if host.ci else str(file)


def _gate(result: TriagedRun, kinds: tuple[str, ...]) -> int:
    flag = f"`--fail-on {','.join(kinds)}`"
    if caught := gate.caught(result.reported, kinds):
        warn(f"{flag} caught {count(len(caught), 'failure')}.")
    elif doubt := gate.undecided(result, kinds):
        warn(f"{flag} could not be decided, so it fails: {doubt}.")
    else:
        return 0
    return 1
