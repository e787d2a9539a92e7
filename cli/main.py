"""The command line. Each command imports its work when it is called, so that `--help` is quick."""

import io
import sys
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from ..schemas.state import State
from ..stages.sanitise import conceal
from . import environment
from .options import FOLDER, HistoryFile, Name, Out, Repo, history_file
from .terminal import say, warn

app = Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
history_app = Typer(no_args_is_help=True, help="Keep and read the history of earlier runs.")
app.add_typer(history_app, name="history")


@contextmanager
def _never_breaking_a_build() -> Generator[None]:
    try:
        yield
    except (Exit, BrokenPipeError):
        raise
    except Exception as error:
        warn(f"stopped by an error of its own, not of your build: {type(error).__name__}: {error}")


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"whyred {version('whyred')}")
        raise Exit


@app.callback()
def whyred(
    _: Annotated[
        bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tells a developer with a red build: is this mine, and will a rerun help?"""
    conceal(environment.secrets())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


@app.command()
def run(
    reports: Annotated[
        list[str],
        Argument(metavar="REPORT...", help="Files, folders or globs; all are shards of one run."),
    ],
    name: Name = "",
    repo: Repo = Path(),
    base: Annotated[
        str | None,
        Option(
            envvar="WHYRED_BASE",
            metavar="REF",
            help="Default: the merge base with the default branch.",
        ),
    ] = None,
    diff: Annotated[
        Path | None,
        Option(
            envvar="WHYRED_DIFF",
            readable=False,
            metavar="FILE",
            help="A unified diff, where there is no git history.",
        ),
    ] = None,
    rerun: Annotated[
        list[str] | None,
        Option(
            envvar="WHYRED_RERUN",
            metavar="REPORT",
            help="Another attempt at the same commit; repeatable.",
        ),
    ] = None,
    exit_code: Annotated[
        int,
        Option(
            envvar="WHYRED_EXIT_CODE",
            metavar="N",
            help="The test runner's, to catch what its report lost.",
        ),
    ] = 0,
    history: HistoryFile = None,
    write_history: Annotated[
        bool | None,
        Option(
            "--write-history/--no-write-history",
            envvar="WHYRED_WRITE_HISTORY",
            help="Add this run to the history.",
        ),
    ] = None,
    out: Out = FOLDER,
    offline: Annotated[
        bool, Option("--offline", envvar="WHYRED_OFFLINE", help="Call no model.")
    ] = False,
) -> None:
    """Triage the failures in test reports."""
    with _never_breaking_a_build():
        from ..machine.job import Inputs
        from .run import run

        inputs = Inputs(
            reports=tuple(reports),
            history=history_file(history, name),
            repo=repo,
            base=base,
            diff=diff,
            reruns=tuple(rerun or ()),
            exit_code=exit_code,
        )
        raise Exit(run(inputs, out, name=name, offline=offline, write_history=bool(write_history)))


@history_app.command("add")
def history_add(
    reports: Annotated[
        list[str], Argument(metavar="REPORT...", help="One run an argument, oldest first.")
    ],
    history: HistoryFile = None,
    name: Name = "",
    repo: Repo = Path(),
) -> None:
    """Record earlier runs of the default branch."""
    with _never_breaking_a_build():
        from .history import add

        raise Exit(add(reports, history_file(history, name), repo))


@history_app.command("show")
def history_show(
    history: HistoryFile = None,
    name: Name = "",
    limit: Annotated[int, Option(min=1, metavar="N", help="Tests in each list.")] = 10,
) -> None:
    """List the flakiest and the longest-broken tests."""
    from .history import show

    show(history_file(history, name), limit)


@app.command()
def trace(
    test: Annotated[
        str | None, Argument(help="Part of a failure's id; shows its bundle too.")
    ] = None,
    state: Annotated[State | None, Option(help="Only the walks through this state.")] = None,
    mermaid: Annotated[
        bool, Option("--mermaid", help="Draw the machine, with this run's counts.")
    ] = False,
    out: Out = FOLDER,
) -> None:
    """Show how the last run's failures walked through the machine."""
    from .trace import trace

    raise Exit(trace(out, test, state, diagram=mermaid))


@app.command()
def demo(out: Out = FOLDER) -> None:
    """Triage a bundled red run."""
    from .demo import demo

    raise Exit(demo(out))
