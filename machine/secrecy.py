"""Keeps a secret that any text of a run gives away out of all the rest, whichever is read first."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from ..history import store
from ..plumbing import late_secrets, sanitise
from ..schemas.run import TestRun
from ..schemas.triage import TriagedRun
from ..stages.patching.diff import shows_a_secret

_END_OF_A_HIDDEN_ID = re.compile(rb' #[0-9a-f]{8}"')


def learn_from(runs: Sequence[TestRun], history: Path) -> None:
    """Read all the raw text of these runs for secrets, before any of it is sanitised."""
    tests = [test for run in runs for report in run.reports for test in report.tests]
    late_secrets.learn_from_results(tests)
    with suppress(OSError, store.NoHistory):  # The triage says what is wrong with the history.
        if stored := _hidden_ids(history.absolute(), history.stat().st_mtime_ns):
            late_secrets.recall(stored, (test.id for test in tests))


def without_late_secrets(run: TriagedRun) -> TriagedRun:
    """Hide what the diff, the source or an experiment showed to be secret during the triage."""
    if not sanitise.known().has_learnt:
        return run
    reported = tuple(map(late_secrets.hidden, run.reported))
    summary = late_secrets.hidden(replace(run.triage, failures=()))
    return TriagedRun(
        replace(summary, failures=tuple(each.entry for each in reported)),
        reported,
        late_secrets.hidden(run.trace),
        b"" if shows_a_secret(run.patch) else run.patch,
    )


@lru_cache(maxsize=1)  # The jobs of a batch share one history.
def _hidden_ids(history: Path, _modified: int) -> dict[str, str]:
    has_any = _END_OF_A_HIDDEN_ID.search(history.read_bytes())
    return late_secrets.hidden_ids(store.load(history)) if has_any else {}
