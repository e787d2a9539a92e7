"""Tries each kind of case on each commit, until there are enough."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...sandbox.settings import ProbeSettings
from ...stages.probe.time_budget import INTERRUPTED
from .. import trial
from ..case import Case
from .case_store import CaseStore
from .kinds import KINDS
from .replay import Replay

RECENT = 300  # commits


def commits(refs: Sequence[str], replay: Replay) -> list[str]:
    """Lists the commits that the refs name. Each ref is one commit or, as `A..B`, a range."""
    if not refs:
        return replay.trees.line(f"-{RECENT}", replay.head)
    return [commit for ref in refs for commit in replay.trees.line(*_span(ref))]


def mine(hashes: Sequence[str], most: int, replay: Replay, store: CaseStore) -> Iterator[Case]:
    """Yields at most `most` cases of each kind, counting those that an earlier run made."""
    replay.check_command()
    found = Counter[str]()
    for number, commit in enumerate(dict.fromkeys(hashes), 1):
        runs = replay.runs
        for place, (kind, make) in enumerate(KINDS.items(), 1):
            name = f"{commit[:10]}-{place}"
            if found[kind] < most and not store.has_tried(name):
                store.put(name, kind, make(replay.trees.commit(commit), replay))
            if found[kind] < most and (case := store.case(name)):
                found[kind] += 1
                yield case
        if replay.runs > runs:
            tally = ", ".join(f"{found[each]} {each}" for each in KINDS)
            replay.settings.progress(f"commit {number} of {len(hashes)}: {tally}")


def probe(cases: Sequence[Case], replay: Replay, store: CaseStore) -> None:
    """Probes each case inside the scratch copy, where the dependencies are installed."""
    settings = replace(
        replay.settings,
        folder=replay.copy / replay.settings.folder.relative_to(replay.root),
        installed_from=replay.root,
        progress=ProbeSettings.progress,
    )
    for number, case in enumerate(cases, 1):
        if case.findings:
            continue
        replay.settings.progress(f"probing case {number} of {len(cases)}")
        base, tree = store.trees_of(case)
        replay.show(tree)
        replay.trees.pose_as(base, tree, case.label.commit_message)
        with TemporaryDirectory() as scratch:
            findings = trial.in_repository(case, replay.copy, Path(scratch)).experiment(settings)
        if findings.proof.stopped == INTERRUPTED:
            raise KeyboardInterrupt
        case.keep(findings)


def _span(ref: str) -> tuple[str, ...]:
    return (ref, "--") if ".." in ref else ("-1", ref, "--")
