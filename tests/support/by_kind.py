"""Sums up the cases in `docs/evaluation/cases` as the README's first table."""

import csv
from statistics import mean, median

from project import ROOT

# Each kind, and whether "yours, and a rerun won't help" is right for it. No constant does better.
KINDS = {
    "own slip": True,
    "slip in new code": True,
    "stale test": True,
    "failed check": True,
    "main already red": False,
    "merge skew": True,
    "bump": True,
    "drift": False,
    "polluter": True,
    "product race": False,
    "unsynchronised test": False,
}
HEADER = (
    "Kind of cause",
    "Both answers right",
    "The best constant answer",
    "The cause is named",
    "Median time",
)


def table():
    files = sorted((ROOT / "docs/evaluation/cases").glob("*.csv"))
    cases = [row for file in files for row in csv.DictReader(file.read_text("utf-8").splitlines())]
    rows, shares = [HEADER, ["---"] * len(HEADER)], []
    for kind, is_constant_right in KINDS.items():
        own = [each for each in cases if each["kind"] == kind]
        right, named = (_measured(own, column) for column in ("answers_right", "cause_named"))
        seconds = median(float(each["seconds"]) for each in own)
        constant = "all" if is_constant_right else "none"
        rows.append((kind.capitalize(), _count(right), constant, _count(named), f"{seconds:.0f} s"))
        shares.append((mean(right), is_constant_right, mean(named)))
    means = (f"**{mean(column):.0%}**" for column in zip(*shares, strict=True))
    rows.append(("**Mean over kinds**", *means, ""))
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _measured(cases, column):
    return [each[column] == "true" for each in cases]


def _count(results):
    return f"{sum(results)} of {len(results)}"
