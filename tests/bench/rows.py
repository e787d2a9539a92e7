"""Measures the benchmark's rows. Each function yields the cells of one or more of them."""

import json
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import projects
import reports
from processes import cost, in_another_process, side_by_side
from releases import CURRENT, FIRST, SECOND, build
from reports import junit, playwright, vitest

from whyred.plumbing.sanitise import sanitise

_RUNS_OF_HISTORY = 50
_COMPARED_SIZES = ((10_000, 100), (10_000, 5_000), (100_000, 1_000))
_LARGE_SIZES = ((vitest, 1_000_000, 10_000), (playwright, 100_000, 1_000), (junit, 100_000, 1_000))
_LARGE_REPOSITORIES = {
    "vitest: 500 / 500, in 500 files, with a diff of 10,000 lines": reports.repository,
    "vitest: 2,000 / 2,000, in a repository of 14,000 files": reports.monorepo,
}
_STARTS_OF_SECRETS = (
    "token=",
    "token: a",
    "token='",
    "-----BEGIN PRIVATE KEY-----",
    "://a:",
    "sk-",
    "--a",
    "_",
)


def triage(options):
    """Compares plain triage with the first release's. Each reads a history that it wrote."""
    release = build(FIRST, options.releases)
    for tests, failures in _COMPARED_SIZES:
        outcomes = partial(reports.outcomes, tests, failures)
        with _scratch() as ours, _scratch() as theirs:
            now, then = side_by_side(
                options.repeats,
                _prepare_triage(CURRENT, ours, vitest, outcomes),
                _prepare_triage(release, theirs, vitest, outcomes),
            )
        name = f"Triage of {tests:,} tests, {failures:,} failing"
        yield _compared(f"{name}: CPU", "s", now.cpu, FIRST, then.cpu, then.cpu)
        yield _compared(
            f"{name}: memory", "MB", now.megabytes, FIRST, then.megabytes, then.megabytes
        )


def green(options):
    with _scratch() as folder:
        command = projects.green(folder).command
        wrapped, bare = side_by_side(
            options.repeats,
            partial(cost, folder, [CURRENT, "test", "--offline", "--", *command]),
            partial(cost, folder, command),
        )
    name = "A green run of 3,000 trivial tests: CPU"
    yield _compared(name, "s", wrapped.cpu, "pytest alone", bare.cpu, 1.15 * bare.cpu + 0.3)


def culprit_in_generated(generate, options):
    with _scratch() as folder:
        yield from culprit(f"a generated {generate.__name__} project", generate(folder), options)


def culprit(name, project, options):
    """Compares the wall time that whyred adds to a red run, up to the report of its proof."""
    now, then, bare = side_by_side(
        options.repeats,
        partial(_prove, CURRENT, project),
        partial(_prove, build(SECOND, options.releases), project),
        partial(cost, project.folder, project.command, fails=True),
    )
    ours, theirs = now.wall - bare.wall, then.wall - bare.wall
    share = 0.5 if any("pytest" in word for word in project.command) else 1
    title = f"Time to a culprit in {name}, after {bare.wall:.1f} s of tests"
    yield _compared(title, "s", ours, SECOND, theirs, share * theirs)


def large(options):
    """Sets triage of large inputs beside a process that only parses the same report."""
    for writer, tests, failures in _LARGE_SIZES:
        with _scratch() as folder:
            name = f"{writer.__name__}: {tests:,} / {failures:,}"
            outcomes = partial(reports.outcomes, tests, failures)
            yield _beside_parsing(name, folder, writer, outcomes, options)
    for name, generate in _LARGE_REPOSITORIES.items():
        with _scratch() as folder:
            yield _beside_parsing(name, folder, vitest, partial(generate, folder), options)


def redaction(_):
    """Times the texts on which a careless pattern would backtrack, beside ones a tenth as long."""

    def seconds(text):
        started = time.process_time()
        sanitise(text, len(text))
        return time.process_time() - started

    for piece in _STARTS_OF_SECRETS:
        long, short = (seconds(f"key token={piece * times}-") for times in (20_000, 2_000))
        name = f"Redaction of `{piece}`, 20,000 times: CPU"
        yield _compared(name, "ms", 1000 * long, "2,000 times", 1000 * short, 30_000 * short)


def _beside_parsing(name, folder, writer, outcomes, options):
    parse = (
        "import xml.etree.ElementTree as x; x.parse('report')"
        if writer is junit
        else "import json; json.load(open('report', 'rb'))"
    )
    ours, bare = side_by_side(
        options.repeats,
        _prepare_triage(CURRENT, folder, writer, outcomes),
        partial(cost, folder, [sys.executable, "-c", parse]),
    )
    return name, f"{ours.cpu:.1f} s, {ours.megabytes:,.0f} MB", f"parsing: {bare.cpu:.2f} s", "", ""


def _prepare_triage(whyred, folder, writer, outcomes):
    """Writes a red report and a history of green runs. Returns a function that triages them."""

    def write():
        files = list(outcomes())
        passed = [(file, [(title, ms, None) for title, ms, _ in tests]) for file, tests in files]
        (folder / "report").write_text(writer(passed))
        cost(folder, [whyred, "history", "add", "report"])
        _repeat_only_run(folder / ".whyred/history.json")
        (folder / "report").write_text(writer(files))

    def run():
        spent = cost(folder, [whyred, "run", "report", "--offline"])
        assert (folder / ".whyred/triage.json").exists()  # whyred exits 0 on its own errors.
        return spent

    in_another_process(write)
    return run


def _repeat_only_run(file):
    history = json.loads(file.read_bytes())
    (run,) = history["runs"]
    history["runs"] = [run | {"key": {"id": str(n)}, "number": n} for n in range(_RUNS_OF_HISTORY)]
    history["tests"] = {test: row * _RUNS_OF_HISTORY for test, row in history["tests"].items()}
    file.write_text(json.dumps(history, separators=(",", ":"), ensure_ascii=False), "utf-8")


def _prove(whyred, project):
    """Runs the tests under whyred. Its time counts only if it confirmed the culprit."""
    with _scratch() as out:
        flags = ["--offline", "--base", project.base, "--out", out, "--history", out / "history"]
        spent = cost(project.folder, [whyred, "test", *flags, "--", *project.command], fails=True)
        failures = json.loads((out / "triage.json").read_bytes())["failures"]
        report = (out / "report.md").read_text()
    found = {at["path"] for each in failures if each["proof"] for at in each["proof"]["culprits"]}
    if not found or (project.culprit and found != {project.culprit}):
        raise SystemExit(f"{whyred} did not confirm the culprit. It reported:\n\n{report}")
    return spent


def _compared(name, unit, ours, other, theirs, target):
    now, beside, most = (f"{n:,.{2 if unit == 's' else 0}f} {unit}" for n in (ours, theirs, target))
    return name, now, f"{other}: {beside}", most, "yes" if ours <= target else "no"


@contextmanager
def _scratch():
    with TemporaryDirectory() as folder:
        yield Path(folder)
