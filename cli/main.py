"""The command line. Each command imports its work when it is called, so that `--help` is quick."""

import atexit
import gc
import io
import signal
import sys
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Exit, Option, Typer
from typer.core import TyperGroup

from ..plumbing.sanitise import conceal
from ..schemas.state import State
from . import environment, inherited
from . import options as o
from .options import setting
from .terminal import say, warn


class _Verbatim(TyperGroup):
    """On Windows, Typer would turn a glob into the files that it matches now."""

    def main(self, *args: Any, **options: Any) -> Any:
        return super().main(*args, **options | {"windows_expand_args": False})


app = Typer(
    cls=_Verbatim,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
history_app = Typer(no_args_is_help=True, help="Keep and read the history of earlier runs.")
app.add_typer(history_app, name="history")


@contextmanager
def _never_breaking_a_build(*, has_gate: bool = False) -> Generator[None]:
    try:
        yield
    except (Exit, BadParameter):
        raise
    except Exception as error:
        warn(f"stopped by an error of its own, not of your build: {type(error).__name__}: {error}")
        if has_gate:
            warn("`--fail-on` could not be decided, so it fails.")
            raise Exit(1) from error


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
    gc.set_threshold(200_000)  # A run builds many objects and few cycles,
    atexit.register(gc.freeze)  # and none is worth collecting on the way out.
    conceal(environment.secrets())
    with inherited.kept_for_the_command():
        environment.forget_repository()
    if sys.platform != "win32":  # Were it ignored, every child would seem to exit with 0.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


@app.command("test", context_settings={"allow_interspersed_args": False})
@o.grouped
def run_tests(
    command: Annotated[list[str], Argument(metavar="-- COMMAND...", help="Your test command.")],
    no_probe: Annotated[bool, setting("no-probe", "Run no experiments.")] = False,
    options: o.Triaging = o.TRIAGING,
    terms: o.Terms = o.TERMS,
) -> None:
    """Run the tests, and find out whose their failures are."""
    from .test import test

    o.parse_allowances(options.probe_allow)  # A wrong value is refused before the tests run.
    raise Exit(test(command, options, terms, probes=not no_probe))


@app.command()
@o.grouped
def run(
    reports: Annotated[
        list[str],
        Argument(metavar="REPORT...", help="Files, folders or globs; all are shards of one run."),
    ],
    exit_code: Annotated[
        int, setting("exit-code", "The test runner's, to catch what its report lost.", "N")
    ] = 0,
    probe: Annotated[
        str | None, setting("probe", "Experiment with the command that ran the tests.", "COMMAND")
    ] = None,
    options: o.Triaging = o.TRIAGING,
    terms: o.Terms = o.TERMS,
) -> None:
    """Triage the failures in test reports."""
    with _never_breaking_a_build(has_gate=bool(options.gate)):
        from .run import Tested, run

        raise Exit(
            run(Tested(reports=tuple(reports), exit_code=exit_code, command=probe), options, terms)
        )


@app.command(context_settings={"allow_interspersed_args": False})
def provoke(
    command: Annotated[list[str], Argument(metavar="-- COMMAND...", help="Your test command.")],
    pause: Annotated[
        list[str] | None,
        Option(metavar="FILE:LINE=50ms", help="Hold whoever reaches this line. Repeatable."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Seed the random generator.")] = None,
    clock: Annotated[
        str, Option(metavar="TIME", help="Start the clock here, as 2031-12-31T23:59:59.990.")
    ] = "",
    zone: Annotated[str, Option(metavar="NAME", help="Use this time zone.")] = "",
    overlap: Annotated[
        str,
        Option(
            metavar="FILE:LINE", help="Of two tests, run the first while the second waits here."
        ),
    ] = "",
) -> None:
    """Run the tests under a flake's trigger, so that it fails on demand."""
    from .provoke import provoke

    raise Exit(provoke(command, pause or (), seed, clock, zone, overlap))


@app.command(context_settings={"allow_interspersed_args": False})
@o.grouped
def verify(
    command: Annotated[list[str], Argument(metavar="-- COMMAND...", help="Your test command.")],
    options: o.Verifying = o.VERIFYING,
) -> None:
    """Say whether the last run's failures are fixed in the working tree."""
    from .verify import verify

    raise Exit(verify(command, options))


@app.command()
@o.grouped
def batch(
    runs: Annotated[
        list[str],
        Argument(metavar="RUN...", help="A report, or a folder of reports with a change.diff."),
    ],
    repo: o.Repo = Path(),
    history: o.HistoryFile = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Estimate the cost, and send nothing.")
    ] = False,
    message_batches: Annotated[
        bool,
        Option("--message-batches", help="Use Anthropic's Message Batches, at half the price."),
    ] = False,
    model: o.Model = None,
    terms: o.Terms = o.PATIENT_TERMS,
    all_owners: o.AllOwners = False,
    calibration: o.CalibrationFile = o.CALIBRATION,
) -> None:
    """Triage many runs under one budget. Run it again to resume."""
    with _never_breaking_a_build():
        from .batch import run_batch
        from .models import ModelSettings

        state = terms.out / "message-batches.json" if message_batches else None
        models = ModelSettings(terms, model, all_owners, calibration, state)
        raise Exit(run_batch(runs, repo, o.history_file(history, ""), models, dry_run=dry_run))


@app.command()
@o.grouped
def review(
    models: Annotated[str, setting("models", "The reviewers.", "A,B,C")],
    synthesizer: Annotated[
        str | None, setting("synthesizer", "Default: the first reviewer that answered.", "ID")
    ] = None,
    repo: o.Repo = Path(),
    base: o.Base = None,
    diff: o.Diff = None,
    paths: Annotated[list[str] | None, setting("paths", "Review only these.", "GLOBS")] = None,
    paths_ignore: Annotated[
        list[str] | None, setting("paths-ignore", "Do not review these.", "GLOBS")
    ] = None,
    block: Annotated[
        list[str] | None, setting("block", "Never send these, by diff or by tool.", "GLOBS")
    ] = None,
    tools: Annotated[bool, setting("tools", "Let reviewers read files.", negatable=True)] = True,
    keep_singletons: Annotated[
        bool, setting("keep-singletons", "Keep what only one model found.")
    ] = False,
    strict: Annotated[bool, setting("strict", "Exit 1 if no pack could be written.")] = False,
    terms: o.Terms = o.TERMS,
) -> None:
    """Review a diff by the agreement of several models, and write fixes.json."""
    written = False
    with _never_breaking_a_build():
        from .. import forges
        from ..stages.normalise.change import ChangeSource
        from ..stages.review.reviewing import Panel
        from ..stages.review.scope import Scope
        from .models import ModelSettings
        from .review import review

        if not (names := o.parse_list([models])):
            raise BadParameter("name at least one model", param_hint="--models")
        panel = Panel(
            models=names, synthesizer=synthesizer, tools=tools, keep_singletons=keep_singletons
        )
        scope = Scope(*map(o.parse_list, (paths, paths_ignore, block)))
        forge = forges.detect(environment.variable)
        source = ChangeSource(base, diff, forge.ci, forge.diff)
        written = review(repo, source, forge, scope, panel, ModelSettings(terms))
    raise Exit(int(strict and not written))


@app.command("eval")
@o.grouped
def evaluate(
    cases: Annotated[
        list[Path],
        Argument(
            metavar="CASES...",
            exists=True,
            file_okay=False,
            help="An application's cases, or a folder of applications.",
        ),
    ],
    samples: Annotated[
        int, Option(min=1, metavar="N", help="How often a model is asked each case.")
    ] = 3,
    probe: Annotated[
        bool, Option("--probe", help="Also score with experiments. Runs the cases' recipes.")
    ] = False,
    ablate: Annotated[
        bool, Option("--ablate", help="Also score without each part of the bundle.")
    ] = False,
    model: o.Model = None,
    terms: o.Terms = o.PATIENT_TERMS,
) -> None:
    """Score the classifiers on labelled cases, and write their calibration."""
    from .evaluate import evaluate
    from .models import ModelSettings

    raise Exit(
        evaluate(cases, ModelSettings(terms, model), samples=samples, ablate=ablate, probe=probe)
    )


@app.command(cls=o.WithCommitList, context_settings={"allow_interspersed_args": False})
def backtest(
    command: Annotated[list[str], Argument(metavar="-- COMMAND...", help="Your test command.")],
    out: Annotated[
        Path, Option(metavar="DIR", file_okay=False, help="For the cases and their scores.")
    ] = o.FOLDER / "backtest",
    commits: Annotated[
        list[str] | None,
        Option(metavar="REF...", help="Commits, or ranges A..B. Default: the last 300."),
    ] = None,
    cases: Annotated[int, Option(min=1, metavar="N", help="At most so many of each kind.")] = 10,
    probe_seconds: Annotated[
        float, o.amount("probe-seconds", "For the experiments on each case; 0 for none.", "N")
    ] = 120,
    probe_allow: o.ProbeAllow = None,
) -> None:
    """Make labelled cases from this checkout's git history, and score whyred on them."""
    from .backtest import backtest

    allowances = o.parse_allowances(probe_allow)
    raise Exit(backtest(command, out, commits or (), cases, probe_seconds, allowances))


@history_app.command("add")
def history_add(
    reports: Annotated[
        list[str], Argument(metavar="REPORT...", help="One run an argument, oldest first.")
    ],
    history: o.HistoryFile = None,
    name: o.Name = "",
    repo: o.Repo = Path(),
) -> None:
    """Record earlier runs of the default branch."""
    with _never_breaking_a_build():
        from .history import add

        raise Exit(add(reports, o.history_file(history, name), repo))


@history_app.command("merge")
def history_merge(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Other histories of the default branch.")
    ],
    history: o.HistoryFile = None,
    name: o.Name = "",
) -> None:
    """Add the runs of other history files to the history."""
    with _never_breaking_a_build():
        from .merging import merge_files

        raise Exit(merge_files(files, o.history_file(history, name)))


@history_app.command("show")
def history_show(
    history: o.HistoryFile = None,
    name: o.Name = "",
    limit: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Tests in each list. Default: 10, or 500 on the page."),
    ] = None,
    html: Annotated[
        Path | None,
        Option(metavar="FILE", dir_okay=False, readable=False, help="Write it all as one page."),
    ] = None,
) -> None:
    """Show the suite's health: what is broken, what is flaky, and what has recovered."""
    with _never_breaking_a_build():
        from .history import show

        raise Exit(show(o.history_file(history, name), name, limit, html))


@app.command()
def trace(
    test: Annotated[
        str | None, Argument(help="Part of a failure's id or title; shows its prompts too.")
    ] = None,
    state: Annotated[State | None, Option(help="Only the walks through this state.")] = None,
    mermaid: Annotated[
        bool, Option("--mermaid", help="Draw the machine, with this run's counts.")
    ] = False,
    out: o.Out = o.FOLDER,
) -> None:
    """Show how the last run's failures walked through the machine."""
    from .trace import trace

    raise Exit(trace(out, test, state, diagram=mermaid))


@app.command()
def demo(
    out: o.Out = o.FOLDER,
    probe: Annotated[
        bool, Option("--probe", help="Run its tests for real, and experiment.")
    ] = False,
) -> None:
    """Triage a bundled red run."""
    from .demo import demo

    raise Exit(demo(out, probes=probe))
