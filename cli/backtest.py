"""`whyred backtest`."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from subprocess import CalledProcessError

from ..golden.backtest import mining
from ..golden.backtest.replay import Replay
from ..golden.backtest.shelf import Shelf
from ..golden.case import Case, CaseError
from ..stages.probe.permit import Permit, Stop
from ..stages.shared.checkout.files import Checkout
from ..stages.shared.checkout.git import Git, GitError
from ..stages.shared.checkout.janitor import workplace
from ..stages.shared.text import count
from . import environment
from .evaluate import score
from .models import ModelSettings
from .options import Terms, slug
from .terminal import INTERRUPTED, WRONG_INPUT, progress_shown, show_progress, warn
from .test import as_program


def backtest(
    words: Sequence[str], out: Path, refs: Sequence[str], *, most: int, probe_seconds: float
) -> int:
    permit = Permit(
        command=shlex.join(as_program(words)),
        folder=Path.cwd().resolve(),
        environment=environment.everything(),
        seconds=probe_seconds,
        progress=show_progress,
    )
    try:
        cases = _mine(permit, out.resolve(), refs, most)
    except KeyboardInterrupt:
        warn(f"interrupted. Run it again to go on, or `whyred eval {out}` to score what it has.")
        return INTERRUPTED
    except CalledProcessError as error:
        warn(f"git failed: {error.stderr.decode(errors='replace').strip()[:300]}")
        return WRONG_INPUT
    except (Stop, GitError, CaseError, OSError) as error:
        warn(str(error))
        return WRONG_INPUT
    settings = ModelSettings(Terms(out=out, offline=True))
    return score(cases, settings, probe=bool(probe_seconds))


def _mine(permit: Permit, out: Path, refs: Sequence[str], most: int) -> list[Case]:
    checkout = Checkout(permit.folder)
    if not isinstance(git := checkout.git, Git):
        raise git
    if not git.resolve("HEAD~1"):
        raise Stop("this clone has no history. Fetch it, as with `git fetch --unshallow`")
    spans = [_by_hashes(ref, git) for ref in refs]
    with workplace() as folder, progress_shown():
        replay = Replay(permit, checkout, git, folder)
        shelf = Shelf(out / slug(checkout.root.name), replay)
        if not (commits := mining.commits(spans, replay)):
            raise Stop("`--commits` names no commit with a parent. In `A..B`, A is the older one")
        if cases := list(mining.mine(commits, most, replay, shelf)):
            mining.probe(cases if permit.seconds else (), replay, shelf)
            return cases
    raise Stop(
        f"none of {count(len(commits), 'commit')} gave a case. That takes commits which change both"
        " code and tests, and a command"
        " that runs the checkout's code and not an installed copy of it"
    )


def _by_hashes(ref: str, git: Git) -> str:
    """The copy's repository lacks the checkout's names for commits."""
    ends = [git.resolve(each or "HEAD") for each in ref.split("..")]
    if None in ends:
        raise Stop(f"`{ref}` is no commit of this clone, and no range `A..B` of them")
    return "..".join(filter(None, ends))
