"""Histories drawn as letters."""

from hashlib import sha1
from pathlib import Path

from msgspec import json

from whyred.schemas.history import History, PastError, PastRun, RunKey

HISTORY = Path(".whyred/history.json")
PROJECT = "https://github.example/acme/shop"
ERRORS = {
    "F": "Error: no seat",
    "R": "Error: no seat",
    "G": "TypeError: row is undefined",
    "H": "RangeError: too many guests",
    "I": "SyntaxError: unexpected end of input",
}


def commit(name):
    return sha1(str(name).encode()).hexdigest()


def drawn(rows, commits=None, errors=ERRORS):
    """A row has a letter a run: an outcome, or G, H or I for a failure with another error.

    Runs with the same name in `commits` are attempts of one build.
    """
    size = max(map(len, rows.values()))
    names = list(commits or range(size))
    runs = []
    for n, name in enumerate(names):
        key = RunKey(str(100 + names.index(name)), names[: n + 1].count(name), commit(name))
        url = f"{PROJECT}/actions/runs/{key.id}/attempts/{key.attempt}"
        runs.append(PastRun(key, n + 1, pace=0.1, timed=len(rows), url=url))

    def errors_of(test, row):
        for n, sample in enumerate(dict.fromkeys(errors.values())):
            if seen := tuple(at for at, e in enumerate(row, 1) if errors.get(e) == sample):
                file = test.partition("::")[0] if "." in test else ""
                yield PastError(f"1:{n}", str(n), sample, seen, file)

    as_stored = str.maketrans("GHI", "FFF")
    tests = {test: row.translate(as_stored).lstrip("-") for test, row in rows.items()}
    failed = {test: [*errors_of(test, row)] for test, row in rows.items() if row.strip("P")}
    return History(1, runs, tests, failed)


def store(history):
    HISTORY.parent.mkdir(exist_ok=True)
    HISTORY.write_bytes(json.encode(history))
