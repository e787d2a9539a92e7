"""Records what the rules say about each golden case. The record's hash is their fingerprint.

python -m whyred.golden.fit.behaviour CASES
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ...stages.triage import calibration
from ...stages.triage.advice import advise
from .. import case, trial
from .facts import in_words


def main(cases: str) -> None:
    record = {each.name: behaviour_on(each) for each in case.find(Path(cases))}
    calibration.BEHAVIOUR.write_text(json.dumps(record, indent=0) + "\n", encoding="utf-8")


def behaviour_on(labelled: case.Case) -> str:
    """Return the verdict, the answers and the signals in one line. No wording is part of it."""
    with TemporaryDirectory() as scratch:
        judged = trial.run(labelled, Path(scratch)).value
    verdict, advice = judged.verdict, advise(judged, judged.verdict)
    return (
        f"{verdict.quadrant.label} {verdict.confidence:.2f};"
        f" mine: {in_words(advice.mine)}; rerun helps: {in_words(advice.rerun_helps)};"
        f" {' '.join(sorted({signal.name for signal in judged.signals}))}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
