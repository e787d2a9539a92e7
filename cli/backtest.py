"""`whyred backtest`."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from ..checkout.files import Checkout
from ..checkout.git import Git, GitError
from ..golden.backtest import mining
from ..golden.backtest.case_store import CaseStore, projects_in
from ..golden.backtest.replay import Replay
from ..golden.case import Case, CaseError, find
from ..plumbing.text import count, slug
from ..sandbox.allowances import Allowances
from ..sandbox.janitor import workplace
from ..sandbox.settings import CannotRun, ProbeSettings
from . import environment
from .evaluate import score
from .models import ModelSettings
from .options import Terms
from .terminal import INTERRUPTED, WRONG_INPUT, progress_shown, show_progress, warn
from .test import as_program


def backtest(
    words: Sequence[str],
    out: Path,
    refs: Sequence[str],
    most: int,
    probe_seconds: float,
    allowances: Allowances,
) -> int:
    settings = ProbeSettings(
        command=shlex.join(as_program(words)),
        folder=Path.cwd().resolve(),
        environment=environment.everything(),
        seconds=probe_seconds,
        allowances=allowances,
        progress=show_progress,
    )
    try:
        cases = _mine(settings, out.resolve(), refs, most)
        others = (each for each in projects_in(out.resolve()) if each != cases[0].app)
        cases += [each for project in others for each in find(project)]
    except KeyboardInterrupt:
        warn(f"interrupted. Run it again to go on, or `whyred eval {out}` to score what it has.")
        return INTERRUPTED
    except (CannotRun, GitError, CaseError, OSError) as error:
        warn(str(error))
        return WRONG_INPUT
    return score(cases, ModelSettings(Terms(out=out, offline=True)), probe=bool(probe_seconds))


def _mine(settings: ProbeSettings, out: Path, refs: Sequence[str], most: int) -> list[Case]:
    checkout = Checkout(settings.folder)
    if not isinstance(git := checkout.git, Git):
        raise git
    if not git.resolve("HEAD~1"):
        raise CannotRun("this clone has no history. Fetch it, as with `git fetch --unshallow`")
    spans = [_by_hashes(ref, git) for ref in refs]
    with workplace() as folder, progress_shown():
        replay = Replay(settings, checkout, git, folder)
        store = CaseStore(out / slug(checkout.root.name), replay)
        if not (commits := mining.commits(spans, replay)):
            raise CannotRun(
                "`--commits` names no commit with a parent. In `A..B`, A is the older one"
            )
        cases = list(mining.mine(commits, most, replay, store))
        mining.probe(cases if settings.seconds else (), replay, store)
    for why, times in mining.commonest_reasons(commits, store):
        warn(f"{count(times, 'commit')} gave no case, since {why.rstrip('.')}.")
    if not cases:
        raise CannotRun(
            f"none of {count(len(commits), 'commit')} gave a case. That takes commits which change"
            " both code and tests, and a command that runs the checkout's code and not an"
            f" installed copy of it.{replay.advice}"
        )
    return cases


def _by_hashes(ref: str, git: Git) -> str:
    """The copy's repository lacks the checkout's names for commits."""
    ends = [git.resolve(each or "HEAD") for each in ref.split("..")]
    if None in ends:
        raise CannotRun(f"`{ref}` is no commit of this clone, and no range `A..B` of them")
    return "..".join(filter(None, ends))
