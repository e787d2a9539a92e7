"""The options that several commands share. Each also comes from a `WHYRED_*` variable."""

import hashlib
import re
from pathlib import Path
from typing import Annotated

from typer import Option

FOLDER = Path(".whyred")

Name = Annotated[
    str,
    Option(
        envvar="WHYRED_NAME",
        help="A matrix leg or a package, with a history of its own.",
        show_default=False,
    ),
]
Repo = Annotated[
    Path,
    Option(
        envvar="WHYRED_REPO",
        exists=True,
        file_okay=False,
        metavar="DIR",
        help="The checkout that was tested.",
    ),
]
HistoryFile = Annotated[
    Path | None,
    Option(
        "--history",
        envvar="WHYRED_HISTORY",
        readable=False,
        metavar="FILE",
        help="Default: .whyred/history.json.",
    ),
]
Out = Annotated[
    Path,
    Option(envvar="WHYRED_OUT", readable=False, metavar="DIR", help="The folder of the outputs."),
]


def history_file(given: Path | None, name: str) -> Path:
    return given or FOLDER / (f"history-{slug(name)}.json" if name else "history.json")


def slug(name: str) -> str:
    """A name that is safe in a path, and differs wherever the names do."""
    safe = re.sub(r"[^a-z0-9_.]+", "-", name.lower())[:60]
    return (
        safe
        if safe == name
        else f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"
    )
