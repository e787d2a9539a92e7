"""All output reaches the terminal through this module, so that text from tests stays text."""

import os
import re
import shutil
import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager

import typer

from ..plumbing.sanitise import redact
from ..plumbing.text import shorten

WRONG_INPUT = 2  # the exit status for wrong usage, and for a missing or malformed report
INTERRUPTED = 130  # the exit status after Ctrl-C, as a shell gives it
_LATER_ROUND = re.compile(r": confirming, (?!1 )\d+ of \d+ \(")
_ERASE = "\r\x1b[K"

# A GitHub runner obeys `::command` at the start of a line, and `##[command]` anywhere in one.
_WORKFLOW_COMMAND = re.compile(r"^([^\S\n]*:)(?=:)|(##)(?=\[|vso\[)", re.MULTILINE)


def defused(text: str) -> str:
    return _WORKFLOW_COMMAND.sub(r"\g<0> ", redact(text))


def emit(text: str, *, err: bool = False, end: str = "\n") -> None:
    """Print text as it is. A closed pipe or a full disk silences the stream, and stops nothing."""
    try:
        typer.echo(text + end, err=err, nl=False)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())


def say(
    text: str = "", colour: str | None = None, *, bold: bool = False, dim: bool = False
) -> None:
    emit(typer.style(defused(text), fg=colour, bold=bold or None, dim=dim or None))


def warn(text: str) -> None:
    emit(typer.style(defused(f"whyred: {text}"), fg="yellow"), err=True)


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    grid = Table(
        *(Column(each, overflow="fold") for each in columns),
        title=title,
        title_justify="left",
        box=None,
    )
    for row in rows:
        grid.add_row(*(Text(defused(cell)) for cell in row))
    console = Console()
    with console.capture() as captured:
        console.print(grid)
    # Wrapping may have moved a `::` to the start of a line.
    emit(_WORKFLOW_COMMAND.sub(r"\g<0> ", captured.get()))


def show_progress(text: str) -> None:
    """Prints a line of progress. On a terminal, each line takes the place of the last.

    A log gets only the first of the rounds that confirm one result.
    """
    width = shutil.get_terminal_size((200, 0)).columns if sys.stderr.isatty() else 300
    line = defused(shorten(f"whyred: {text}", width - 1))
    if sys.stderr.isatty():
        emit(f"{_ERASE}{typer.style(line, dim=True)}", err=True, end="")
    elif not _LATER_ROUND.search(text):
        emit(line, err=True)


@contextmanager
def progress_shown() -> Generator[None]:
    try:
        yield
    finally:
        if sys.stderr.isatty():
            emit(_ERASE, err=True, end="")


@contextmanager
def sparing_the_rest(part: str) -> Generator[None]:
    try:
        yield
    except Exception as error:
        warn(f"an error in whyred cost {part}: {error!r}")
