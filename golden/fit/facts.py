"""Writes one line of facts about each real case, from which the case can be made again."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...schemas.advice import Known
from ...stages.triage.advice import advise
from ..trial import Judged

_FACTS = ("repository", "commit", "test", "kind", "truth", "mine")
_RESULTS = ("verdict", "mine", "rerun helps")


def write(judged: Mapping[str, Sequence[Judged]], file: Path) -> None:
    """Lists the cases, with what each classifier said. A case's folder is named for its commit."""
    rows: dict[str, dict[str, str]] = {}
    for classifier, every in judged.items():
        for each in every:
            row = rows.setdefault(each.case.name, dict(zip(_FACTS, _facts(each), strict=True)))
            row |= zip(_columns(classifier), _results(each), strict=True)
    header = [*_FACTS, *(column for classifier in judged for column in _columns(classifier))]
    with file.open("w", encoding="utf-8", newline="") as opened:
        writer = csv.DictWriter(opened, header, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows.values())


def in_words(answer: Known | bool | None) -> str:
    if answer is None:
        return "not known"
    return "yes" if (answer.value if isinstance(answer, Known) else answer) else "no"


def _columns(classifier: str) -> list[str]:
    return [f"{classifier}: {each}" for each in _RESULTS]


def _facts(judged: Judged) -> tuple[str, ...]:
    case, label = judged.case, judged.case.label
    return (
        label.repository or case.project,
        case.folder.name.partition("-")[0],
        judged.value.failure.test.id,
        label.kind,
        label.quadrant.label,
        in_words(label.mine),
    )


def _results(judged: Judged) -> tuple[str, ...]:
    verdict = judged.value.verdict
    advice = advise(judged.value, verdict)
    return verdict.quadrant.label, in_words(advice.mine), in_words(advice.rerun_helps)
