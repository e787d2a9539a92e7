"""What a run does on GitHub Actions, beyond its files. None of it can fail the step."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import asdict

from ..schemas.ci import Ci, PullRequest
from ..schemas.triage import Triage
from ..stages.report import gate
from ..stages.report.annotations import annotations, command
from ..stages.report.causes import Cause
from ..stages.report.headline import rerun_helps
from ..stages.shared.checkout.change import NoDiff
from ..stages.shared.text.sanitise import redact
from .ci import on_github
from .environment import variable
from .options import slug
from .terminal import emit, say, warn


def show(triage: Triage, found: Sequence[Cause], report: str, *, history_written: bool) -> None:
    for line in annotations(found):
        emit(line)
    add_to_summary(report)
    set_outputs(
        asdict(triage.totals)
        | {
            "new": len(gate.caught(triage.failures, ["new"])),
            "causes": len(found),
            "rerun-helps": rerun_helps(found),
            "history-written": history_written,
        }
    )


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", f"{markdown}\n")


def set_outputs(values: Mapping[str, int]) -> None:
    """Only numbers and booleans, since later steps may paste them into a shell."""
    _append(
        "GITHUB_OUTPUT", "".join(f"{name}={str(value).lower()}\n" for name, value in values.items())
    )


def comment(ci: Ci | None, triage: Triage, report: str, name: str) -> None:
    if ci is None or ci.pull_request is None:
        say("No comment: this is no pull request on GitHub.", dim=True)
        return
    from ..stages.publish.comment import publish
    from ..stages.publish.github import GitHub, GitHubError

    pull, red = ci.pull_request, bool(triage.totals.failed)
    try:
        if not (token := variable("GITHUB_TOKEN")):
            raise GitHubError("`GITHUB_TOKEN` is not set")
        done = publish(
            GitHub(pull, token), report, red=red, slug=slug(name), head=pull.head, run=ci.key.id
        )
        say(f"Comment: {done}.", dim=True)
    except GitHubError as error:
        notice(f"no comment was written: {error}. The report is in the job summary.")


def fetch_diff(pull: PullRequest) -> str:
    from ..stages.publish.github import GitHub, GitHubError, with_retries

    if not (token := variable("GITHUB_TOKEN")):
        raise NoDiff("without `GITHUB_TOKEN`, GitHub can't be asked for it")
    try:
        return with_retries(GitHub(pull, token).diff)
    except GitHubError as error:
        raise NoDiff(str(error)) from error


def notice(text: str) -> None:
    warn(text)
    if on_github():
        emit(command("notice", redact(text), {"title": "whyred"}))


def _append(name: str, text: str) -> None:
    if file := variable(name):
        try:
            with Path(file).open("ab") as stream:
                stream.write(text.encode(errors="replace"))
        except OSError as error:
            warn(f"{name} could not be written ({error.strerror})")
