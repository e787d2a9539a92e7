"""Prints the table of `make bench`, which sets whyred beside its releases and the bare command."""

import shlex
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import projects
import rows

ROWS = {
    "triage": rows.triage,
    "green": rows.green,
    "pytest": partial(rows.culprit_in_generated, projects.pytest),
    "vitest": partial(rows.culprit_in_generated, projects.vitest),
    "jest": partial(rows.culprit_in_generated, projects.jest),
    "large": rows.large,
    "redaction": rows.redaction,
}


def main():
    with TemporaryDirectory() as releases:
        options = _options(Path(releases))
        chosen = [ROWS[name] for name in options.rows]
        if options.project:
            command = shlex.split(options.command)
            project = projects.Project(options.project, command, options.base)
            chosen.append(partial(rows.culprit, project.folder.name, project))
        _print(("Benchmark", "whyred", "Beside it", "Target", "Met"))
        _print(["---"] * 5)
        for measure in chosen or ROWS.values():
            for cells in measure(options):
                _print(cells)


def _options(releases):
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", help=f"any of {', '.join(ROWS)}; by default, all of them")
    add("--repeats", type=int, default=5, help="how many runs each median is taken from")
    add("--releases", type=_folder, default=releases, help="a folder that keeps the built releases")
    add("--project", type=_folder, help="a checkout whose branch has a change that fails")
    add("--command", help="the command that runs that project's tests")
    add("--base", default="main", help="the commit or branch on which that change is based")
    options = parser.parse_args()
    if unknown := set(options.rows) - ROWS.keys():
        parser.error(f"no row is named {', '.join(sorted(unknown))}")
    if bool(options.project) != bool(options.command):
        parser.error("--project and --command need each other")
    return options


def _folder(text):
    return Path(text).resolve()


def _print(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
