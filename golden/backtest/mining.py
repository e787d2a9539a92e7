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
from .evidence import Made, NoCase
from .kinds import KINDS
from .replay import Replay

RECENT = 300  # commits
_MOST_REASONS = 5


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
        names = {kind: _name(commit, kind) for kind in KINDS if found[kind] < most}
        if due := [kind for kind, name in names.items() if not store.has_tried(name)]:
            title = replay.trees.commit(commit).title
            replay.settings.progress(f"commit {number} of {len(hashes)}, {title}")
            outcomes: dict[str, list[str]] = {}
            for kind in due:
                store.put(names[kind], kind, made := _make(kind, commit, replay))
                said = f"no case, since {made.why}" if isinstance(made, NoCase) else "a case"
                outcomes.setdefault(said, []).append(kind)
            for said, kinds in outcomes.items():
                replay.settings.progress(f"  {', '.join(kinds)}: {said}")
        for kind, name in names.items():
            if case := store.case(name):
                found[kind] += 1
                yield case


def commonest_reasons(hashes: Sequence[str], store: CaseStore) -> list[tuple[str, int]]:
    """Counts the commits that gave no case at all, by each reason that was given for them."""
    reasons = ([store.why_not(_name(commit, kind)) for kind in KINDS] for commit in hashes)
    counted = Counter(why for each in reasons if all(each) for why in dict.fromkeys(each))
    return counted.most_common(_MOST_REASONS)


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
        history = store.history_of(case)
        replay.show(history[-1].tree)
        replay.trees.pose_as(history)
        with TemporaryDirectory() as scratch:
            findings = trial.in_repository(case, replay.copy, Path(scratch)).experiment(settings)
        if findings.proof.stopped == INTERRUPTED:
            raise KeyboardInterrupt
        case.keep(findings)


def _make(kind: str, name: str, replay: Replay) -> Made | NoCase:
    """Tries a merge as a whole, and then each commit of its branch."""
    commit = replay.trees.commit(name)
    if isinstance(whole := KINDS[kind](commit, replay), Made):
        return whole
    parts = (KINDS[kind](replay.trees.commit(e), replay) for e in replay.trees.branch_of(commit))
    return next((each for each in parts if isinstance(each, Made)), whole)


def _name(commit: str, kind: str) -> str:
    return f"{commit[:10]}-{list(KINDS).index(kind) + 1}"


def _span(ref: str) -> tuple[str, ...]:
    return (ref, "--") if ".." in ref else ("-1", ref, "--")
