"""`make bench`: whyred's whole process beside a bare parse of the same report."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import reports
from reports import junit, playwright, vitest

WHYRED = Path(sys.executable).with_name("whyred")
RUNS = 50
SIZES = (
    (vitest, 10_000, 100),
    (vitest, 10_000, 5_000),
    (vitest, 100_000, 1_000),
    (vitest, 1_000_000, 10_000),
    (playwright, 100_000, 1_000),
    (junit, 100_000, 1_000),
)


def cost(folder, *command):
    """CPU seconds, those of git included, and peak megabytes."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def prepare(folder, writer, files):
    """Write the red run, and a history in which one green run stands fifty times."""
    green = [(file, [(title, ms, None) for title, ms, _ in tests]) for file, tests in files]
    (folder / "report").write_text(writer(green))
    cost(folder, WHYRED, "history", "add", "report")
    stored = folder / ".whyred/history.json"
    history = json.loads(stored.read_bytes())
    history["runs"] = [
        history["runs"][0] | {"key": {"id": str(n)}, "number": n} for n in range(RUNS)
    ]
    history["tests"] = {test: row * RUNS for test, row in history["tests"].items()}
    stored.write_text(json.dumps(history, separators=(",", ":"), ensure_ascii=False), "utf-8")
    (folder / "report").write_text(writer(files))


def row(folder, name, writer, files):
    # In a process of its own, since a child's peak memory starts at its parent's.
    if not os.fork():
        prepare(folder, writer, list(files()))
        os._exit(0)
    assert os.wait()[1] == 0
    parse = (
        "import xml.etree.ElementTree as x; x.parse('report')"
        if writer is junit
        else "import json; json.load(open('report', 'rb'))"
    )
    pairs = [
        (
            cost(folder, WHYRED, "run", "report", "--offline"),
            cost(folder, sys.executable, "-c", parse),
        )
        for _ in range(5)
    ]
    seconds = median(ours[0] for ours, _ in pairs)
    ratio = median(ours[0] / bare[0] for ours, bare in pairs)
    clusters = {
        each["cluster"]
        for each in json.loads((folder / ".whyred/analysis.json").read_bytes())["failures"]
    }
    history = (folder / ".whyred/history.json").stat().st_size
    cells = (
        f"{seconds:.1f} s",
        f"{ratio:.1f}",
        f"{max(ours[1] for ours, _ in pairs):,.0f} MB",
        f"{history / 1e6:.1f} MB",
        len(clusters),
    )
    print(f"| {name} |", " | ".join(map(str, cells)), "|", flush=True)


def main():
    print("| Report: tests / failures | CPU | Ratio | Peak memory | History | Clusters |")
    print("| --- " * 6 + "|")
    for writer, tests, failures in SIZES:
        with TemporaryDirectory() as folder:
            name = f"{writer.__name__}: {tests:,} / {failures:,}"
            row(Path(folder), name, writer, partial(reports.outcomes, tests, failures))
    with TemporaryDirectory() as folder:
        name = "vitest: 500 / 500, in 500 files, with a diff of 10,000 lines"
        row(Path(folder), name, vitest, partial(reports.repository, Path(folder)))
    with TemporaryDirectory() as folder:
        name = "vitest: 2,000 / 2,000, in a repository of 14,000 files"
        row(Path(folder), name, vitest, partial(reports.monorepo, Path(folder)))


if __name__ == "__main__":
    main()
