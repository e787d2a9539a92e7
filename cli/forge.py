"""What a run tells its forge, beyond its files. None of it can fail the step."""

from collections.abc import Iterable, Mapping

from ..schemas.ci import Annotation
from ..stages.publish.forge import Forge, ForgeError
from ..stages.shared.checkout.files import Checkout
from ..stages.shared.text.sanitise import redact
from .options import slug
from .terminal import emit, say, warn


def annotate(
    forge: Forge, annotations: Iterable[Annotation], checkout: Checkout | None = None
) -> None:
    for line in forge.annotate(annotations, checkout):
        emit(line)


def hand_over(forge: Forge, summary: str, outputs: Mapping[str, int]) -> None:
    """Outputs are only numbers and booleans, since later steps may paste them into a shell."""
    try:
        forge.hand_over(summary, outputs)
    except ForgeError as error:
        warn(str(error))


def comment(forge: Forge, report: str, name: str, *, red: bool) -> None:
    try:
        done = forge.comment(report, red=red, slug=slug(name))
        say(f"Comment: {done}." if done else "No comment: this is no pull request.", dim=True)
    except ForgeError as error:
        notice(forge, f"no comment was written: {error}. The report is in the job summary.")


def notice(forge: Forge, text: str) -> None:
    warn(text)
    annotate(forge, [Annotation("notice", "whyred", redact(text))])
