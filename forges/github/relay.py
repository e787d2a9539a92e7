"""The second workflow: the comments that a run could not write, and its one rerun."""

from collections.abc import Callable, Generator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from enum import StrEnum
from typing import NamedTuple

from ...plumbing.text import shorten, slug
from ...stages.report.document import heading
from ...stages.report.markdown import bare
from ...stages.report.render_untrusted import ForkReport, Unreadable, retell
from ..forge import ForgeError, Variables
from .relayed_comments import Relayed
from .run import Run, Upload, digest_of

MOST_BYTES = 10_000_000  # of an artifact, and of its `triage.json`
MOST_UPLOADS = 50
MOST_COMMENTS = 10  # on a pull request, past which none is added

_Reports = Mapping[Upload, ForkReport | None]  # None where it could not be read


class Reruns(StrEnum):
    """Says whose runs may be rerun. A fork writes its own reports, so it can ask for a rerun."""

    NONE = "false"
    OWN = "own"
    ALL = "true"


class Console(NamedTuple):
    """The relay tells what it does through these functions."""

    say: Callable[[str], None]
    notice: Callable[[str], None]  # also shown on the run's page
    sparing_the_rest: Callable[[str], AbstractContextManager[None]]  # names an error of our own


def follow_up(variable: Variables, console: Console, *, comments: bool, reruns: Reruns) -> None:
    """Whatever goes wrong is named, and fails nothing."""
    with _noticed(console, "the relay did nothing"):
        run = Run(variable)
        pull_request = run.pull_request() if run.is_of_pull_request else None
        if why := _why_outdated(run, pull_request):
            console.say(f"Nothing to do: {why}.")
            return
        reports, is_explained = _gather(console, run)
        if comments and pull_request:
            with _noticed(console, "no comment was written"):
                _comment(
                    console, run, Relayed(run, pull_request), reports, is_explained=is_explained
                )
        elif comments:
            console.say("No comment: the run is not of a `pull_request` event.")
        if reruns is Reruns.OWN and run.is_of_fork:
            console.say("No rerun: the run is of a fork's code.")
        elif reruns is not Reruns.NONE:
            with _noticed(console, "no job was rerun"):
                if why := _why_not_rerun(run, reports, is_explained=is_explained):
                    console.say(f"No rerun: {why}.")
                else:
                    run.rerun()
                    console.say("Rerun: the failed jobs run once more.")


def _why_outdated(run: Run, pull_request: int | None) -> str | None:
    if not run.has_run:
        return "no job of the run has ended"
    if run.is_of_pull_request and not pull_request:
        return "the pull request is closed, or has a newer commit"
    with suppress(ForgeError):  # Reading the artifacts will meet it again, and name it.
        return None if run.is_latest_attempt() else "the run has a newer attempt"
    return None


def _gather(console: Console, run: Run) -> tuple[_Reports, bool]:
    """The run's reports, and whether they account for how it ended."""
    reports: dict[Upload, ForkReport | None] = {}
    with _noticed(console, "the run was not read in full"):
        uploads = run.uploads()
        for upload in uploads[:MOST_UPLOADS]:
            reports[upload] = None
            with _noticed(console, f"`{upload.artifact.name}` was not read"):
                data = run.read(upload, "triage.json", limit=MOST_BYTES)
                reports[upload] = retell(data, bare(run.default_branch), run.source_url)
        if len(uploads) > MOST_UPLOADS:
            raise ForgeError(f"it has more than {MOST_UPLOADS} reports")
        red = [upload for upload, told in reports.items() if told and told.is_red]
        return reports, run.has_passed or run.is_explained_by(red)
    return reports, False


def _comment(
    console: Console, run: Run, thread: Relayed, reports: _Reports, *, is_explained: bool
) -> None:
    named: dict[str, list[ForkReport | None]] = {}
    for upload, told in reports.items():
        is_its_name = told and digest_of(told.name) == upload.digest
        key = slug(told.name) if told and is_its_name else thread.slug_of(upload.digest)
        named.setdefault(key, []).append(told)
    unreported = sorted(thread.slugs.difference(named))
    named |= {key: [] for key in unreported if thread.is_answered_by_run(key)}

    wanted = [
        key
        for key, found in named.items()
        if key not in thread.slugs and _text(run, key, found, is_explained=is_explained)[1]
    ]
    if refused := wanted[max(MOST_COMMENTS - len(thread.slugs), 0) :]:
        console.notice(f"{len(refused)} left out: a pull request gets {MOST_COMMENTS} comments.")
    for key, found in named.items():
        if key not in refused:
            text, is_red = _text(run, key, found, is_explained=is_explained and not refused)
            console.say(f"Comment{key and f' `{key}`'}: {thread.keep(key, text, red=is_red)}.")


def _text(
    run: Run, name: str, found: list[ForkReport | None], *, is_explained: bool
) -> tuple[str, bool]:
    """The comment for the reports of one name, and whether it is worth posting anew."""
    ordered = sorted(filter(None, found), key=lambda told: (not told.is_red, told.blame))
    if ordered and ordered[0].is_red:
        return ordered[0].report, True
    if ordered and all(found) and is_explained:
        return ordered[0].report, False
    ended = f"[The run]({run.url}) {'passed' if run.has_passed else 'did not pass'}"
    if not all(found):
        return heading(name, f"{ended}, and its report could not be read."), not run.has_passed
    rest = "" if run.has_passed else ", and no report here shows why. Read the job's log"
    return heading(name, f"{ended}{rest}."), False


def _why_not_rerun(run: Run, reports: _Reports, *, is_explained: bool) -> str | None:
    if not run.has_failed:
        return "the run did not fail"
    if run.attempt > 1:
        return "it was rerun already"
    if not (is_explained and all(reports.values())):
        return "a job failed, and no report shows why"
    if not all(told.rerun_helps for told in reports.values() if told and told.is_red):
        return "it is not likely to help"
    return None if run.is_latest_attempt() else "it was rerun already"


@contextmanager
def _noticed(console: Console, loss: str) -> Generator[None]:
    with console.sparing_the_rest("a part of the relay"):
        try:
            yield
        except (ForgeError, Unreadable) as error:
            console.notice(f"{loss}: {shorten(str(error), 200)}.")
