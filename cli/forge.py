"""What a run tells its forge, beyond its files. None of it can fail the step."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..checkout.files import Checkout
from ..forges.forge import Forge, ForgeError
from ..machine import outputs
from ..plumbing.sanitise import redact
from ..plumbing.text import slug
from ..schemas.ci import Annotation
from . import environment
from .terminal import emit, say, warn


def environment_of_tests(forge: Forge, *, comments: bool) -> dict[str, str]:
    """Our environment without the comment's token. With no comment, the variable is the tests'."""
    withheld = [name for name in forge.secrets if comments and not environment.has_own(name)]
    return {name: value for name, value in environment.everything().items() if name not in withheld}


def write_code_quality(forge: Forge, findings: Iterable[tuple[str, Annotation]], out: Path) -> None:
    if document := forge.code_quality(findings):
        outputs.write_code_quality(out, document)


def annotate(
    forge: Forge, annotations: Iterable[Annotation], checkout: Checkout | None = None
) -> None:
    for line in forge.annotate(annotations, checkout):
        emit(line)


def hand_over(forge: Forge, summary: str, answers: Mapping[str, int]) -> None:
    """Outputs are only numbers and booleans, since later steps may paste them into a shell."""
    try:
        forge.hand_over(summary, answers)
    except ForgeError as error:
        warn(str(error))


def comment(forge: Forge, report: str, name: str, *, red: bool) -> None:
    try:
        done = forge.comment(report, red=red, slug=slug(name))
        say(f"Comment: {done}." if done else f"No comment: this is no {forge.proposal}.", dim=True)
    except ForgeError as error:
        notice(forge, f"no comment was written: {error}. The report is in {forge.report_place}.")


def notice(forge: Forge, text: str) -> None:
    warn(text)
    annotate(forge, [Annotation("notice", "whyred", redact(text))])
