"""`whyred provoke`: runs a command under a flake's trigger, with the terminal attached."""

import re
import signal
import subprocess
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from typer import BadParameter

from .. import forges
from ..checkout.files import Checkout
from ..ecosystems.hooking import Hooks
from ..sandbox.janitor import workplace
from ..schemas.disturbance import Disturbance, Overlap, Pause
from . import environment, forge
from .terminal import warn
from .test import as_program

_PAUSE = re.compile(
    r"(?P<path>.+):(?P<line>[1-9]\d*)=(?P<length>\d+(?:\.\d+)?)(?P<unit>m?s)"
    r"(?:,hit=(?P<hit>\d+))?(?:,thread=(?P<thread>.+))?"
)
_NOT_FOUND = 127


def provoke(
    words: Sequence[str],
    pauses: Sequence[str],
    seed: int | None,
    clock: str,
    zone: str,
    overlap: str,
) -> int:
    """Returns the command's exit status."""
    root = Checkout(Path()).root
    disturbance = Disturbance(
        tuple(_pause(each, root) for each in pauses), seed, _clock(clock), zone, _overlap(overlap)
    )
    variables = forge.environment_of_tests(forges.detect(environment.variable), comments=False)
    with workplace() as folder:
        variables = Hooks(folder, root, variables).disturbing(disturbance)
        signal.signal(signal.SIGINT, lambda _number, _frame: None)  # Ctrl-C is the debugger's.
        try:
            status = subprocess.run(as_program(words), env=variables, check=False).returncode
        except OSError as error:
            warn(f"the command could not be started: {error}")
            return _NOT_FOUND
    return status if status >= 0 else 128 - status


def _pause(text: str, root: Path) -> Pause:
    if not (found := _PAUSE.fullmatch(text)):
        raise BadParameter(
            f"`{text}` is not FILE:LINE and a time, as in `=50ms`", param_hint="--pause"
        )
    if not (root / found["path"]).is_file():
        raise BadParameter(f"there is no `{found['path']}` in {root}", param_hint="--pause")
    seconds = float(found["length"]) / (1000 if found["unit"] == "ms" else 1)
    thread, hit = found["thread"] or "", int(found["hit"] or 0)
    return Pause(found["path"], int(found["line"]), seconds, thread, hit)


def _overlap(text: str) -> Overlap | None:
    if found := re.fullmatch(r"(.+):([1-9]\d*)(,first)?", text):
        return Overlap(found[1], int(found[2]), holds_other=bool(found[3]))
    if text:
        raise BadParameter(f"`{text}` is not FILE:LINE", param_hint="--overlap")
    return None


def _clock(text: str) -> str:
    try:
        return text and datetime.fromisoformat(text).replace(tzinfo=None).isoformat(
            "T", "milliseconds"
        )
    except ValueError as error:
        raise BadParameter(str(error), param_hint="--clock") from error
