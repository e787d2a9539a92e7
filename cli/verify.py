"""`whyred verify`: says whether the last run's failures are fixed in the working tree."""

import shlex
import signal
from collections.abc import Sequence
from pathlib import Path

from msgspec import DecodeError

from .. import forges
from ..checkout.files import Checkout
from ..machine import outputs
from ..machine.job import tree_of
from ..plumbing.sanitise import sanitise
from ..plumbing.text import count, shorten
from ..sandbox.allowances import Allowances
from ..sandbox.processes import why_unconfined
from ..sandbox.settings import ProbeSettings
from ..schemas.triage import GAPS
from ..stages.probe.verify.judgement import Standing, Verified, with_excuses
from ..stages.probe.verify.session import Verification
from . import environment, forge
from .options import Verifying, parse_allowances
from .terminal import WRONG_INPUT, progress_shown, say, show_progress, warn
from .test import as_program

_MOST_LISTED = 20  # of each standing


def verify(words: Sequence[str], options: Verifying) -> int:
    """Returns the exit status."""
    allowances = parse_allowances(options.probe_allow)
    try:
        triage = outputs.read_triage(options.out)
        kept = outputs.read_bundles(options.out) if triage.failures else ()
        bundles = {each.failure.id: each.bundle for each in kept}
    except (OSError, DecodeError) as error:
        why = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else error
        warn(f"there is no last run in {options.out} ({why}). Run `whyred test`, or pass `--out`.")
        return WRONG_INPUT
    gaps = [each.detail for each in triage.degraded if each.reason in GAPS]
    if not triage.failures:
        say("The last run could not be checked." if gaps else "The last run had no failure.")
        say("\n".join(map(sanitise, gaps)), dim=True)
        return int(bool(gaps))

    # The working tree is what the user would run anyway, unlike the versions that a triage tries.
    is_exposed = not allowances.everything and bool(why_unconfined())
    if is_exposed:
        warn("this system has no sandbox, so the tests run unconfined, in a copy of the checkout.")
    checkout, words = Checkout(options.repo), tuple(as_program(words))
    verification = Verification(
        entries=triage.failures,
        bundles=bundles,
        settings=_settings(
            words, options, Allowances(everything=True) if is_exposed else allowances
        ),
        words=words,
        checkout=checkout,
        is_same_tree=triage.tree is not None and triage.tree == tree_of(checkout),
        may_run_later_steps=not is_exposed,
    )
    ending = signal.signal(signal.SIGTERM, signal.default_int_handler)  # The copy is removed then.
    try:
        with progress_shown():
            verified = verification.run()
    finally:
        signal.signal(signal.SIGTERM, ending)
    verified = verified if options.all else with_excuses(verified)
    _show(verified)
    if gaps:
        say("\nThe last run may have hidden other failures, so run the whole command too.")
    return int(any(each.is_due for each in verified))


def _settings(words: Sequence[str], options: Verifying, allowances: Allowances) -> ProbeSettings:
    host = forges.detect(environment.variable)
    variables = forge.environment_of_tests(host, comments=False)
    return ProbeSettings(
        command=shlex.join(words),
        folder=Path.cwd().resolve(),
        environment={name: value for name, value in variables.items() if name not in host.channels},
        seconds=options.probe_seconds,
        setup=options.probe_setup,
        allowances=allowances,
        progress=show_progress,
    )


def _show(verified: Sequence[Verified]) -> None:
    say(_headline(verified), "red" if any(e.is_due for e in verified) else "green", bold=True)
    for standing in (*(each for each in Standing if each is not Standing.FIXED), Standing.FIXED):
        alike = [each for each in verified if each.judgement.standing is standing]
        if alike:
            say(f"\n{standing.value}", bold=True)
        for each in sorted(alike, key=lambda each: bool(each.excuse))[:_MOST_LISTED]:
            entry, excuse = each.entry, each.excuse and f" ({each.excuse}, so it does not count)"
            name = f"{entry.title} {entry.check.rule or ''}" if entry.check else entry.id
            say(f"  {_one_line(name, 300)}{excuse}")
            if each.judgement.why:
                say(f"    {_one_line(each.judgement.why, 700)}")
        if len(alike) > _MOST_LISTED:
            say(f"  and {len(alike) - _MOST_LISTED:,} more")


def _headline(verified: Sequence[Verified]) -> str:
    standings = [each.judgement.standing for each in verified if not each.excuse]
    fixed, unknown = standings.count(Standing.FIXED), standings.count(Standing.UNCHECKED)
    verb = "is" if 1 in (fixed, len(standings)) else "are"
    sentences = [f"{fixed:,} of {count(len(standings), 'failure')} {verb} fixed."]
    if unknown:
        sentences.append(f"{unknown:,} could not be checked.")
    if excused := len(verified) - len(standings):
        sentences.append(f"That leaves out {excused:,} that this change need not fix.")
    return " ".join(sentences)


def _one_line(text: str, limit: int) -> str:
    return shorten(" ".join(sanitise(text).split()), limit)
