"""Writes `eval.md`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ..schemas.evaluation import Evaluation, OverKinds, Scores, Share
from ..schemas.verdict import Determinism, Owner, Quadrant
from ..stages.report.footer import spending
from ..stages.report.markdown import prose
from .scoring import CONFIDENT, NO_VERDICT
from .statistics import share

_FEW = 30


def figure(found: Share | None) -> str:
    if not found or not found.of:
        return "-"
    low, high = found.interval
    return f"{found.value:.0%} ({found.hits}/{found.of}; {low:.0%} to {high:.0%})"


def _percent(found: Share | None) -> str:
    return f"{found.value:.0%}" if found and found.of else "-"


def _mean(found: OverKinds | None) -> str:
    return f"{found.mean:.0%}" if found and found.kinds else "-"


@dataclass(frozen=True)
class _Row:
    title: str
    cell: Callable[[Scores], str]
    constant: Callable[[Scores], str] = lambda _: "-"  # for the best constant answer


def _question(title: str, field: str) -> tuple[_Row, _Row]:
    """Makes the rows of a figure that a constant answer can score in: over cases, and kinds."""
    return (
        _Row(title, lambda s: figure(getattr(s, field)), lambda s: _percent(s.constants[field])),
        _Row(
            "The same, as a mean over kinds",
            lambda s: _mean(s.over_kinds[field]),
            lambda s: _mean(s.constants_over_kinds[field]),
        ),
    )


_ROWS = (
    _Row("False acquittals", lambda s: figure(s.false_acquittals)),
    _Row("`mine` is answered", lambda s: figure(s.mine_given)),
    *_question("`mine` is right", "mine_right"),
    _Row("`rerun_helps` is answered", lambda s: figure(s.rerun_helps_given)),
    *_question("`rerun_helps` is right", "rerun_helps_right"),
    *_question("Both are answered, and right", "both_answers_right"),
    *_question("Right on both axes", "joint"),
    *_question("Owner", "owner"),
    *_question("Determinism", "determinism"),
    _Row("Product races: recall", lambda s: figure(s.race_recall)),
    _Row(
        "Product races: precision",
        lambda s: figure(s.race_precision),
        lambda s: _percent(s.constants["race_precision"]),
    ),
    _Row("Regressions called intermittent", lambda s: figure(s.regressions_called_intermittent)),
    _Row("Deterministic called intermittent", lambda s: figure(s.steady_called_intermittent)),
    _Row(f"Confidence of {CONFIDENT} or more", lambda s: figure(s.confident)),
    _Row("Right among those", lambda s: figure(s.right_when_confident)),
    _Row("First suspect is the culprit", lambda s: figure(s.first_suspect)),
    _Row("Calibration error", lambda s: f"{s.calibration_error:.2f}"),
    _Row("AUROC", lambda s: "-" if s.auroc is None else f"{s.auroc:.2f}"),
)
_MODEL_ROWS = (
    _Row("Gave a verdict", lambda s: figure(s.answered)),
    _Row("All samples agree", lambda s: figure(s.model and s.model.self_consistency)),
    _Row("Invented quotes", lambda s: figure(s.model and s.model.invented_quotes)),
    _Row("Spent", lambda s: spending(s.model.usage) if s.model else "-"),
)


def headline(every: Sequence[Scores]) -> tuple[list[str], list[list[str]]]:
    """Returns the header and the rows of the main table."""
    return _grid("", _ROWS + (_MODEL_ROWS if any(each.model for each in every) else ()), every)


def _grid(
    corner: str, rows: Sequence[_Row], every: Sequence[Scores]
) -> tuple[list[str], list[list[str]]]:
    """Gives each classifier a column, and each set of cases its own best constant answer."""
    columns = [[corner, *(row.title for row in rows)]]
    for _, group in groupby(every, key=lambda each: each.constants):
        alike = list(group)
        columns += [[each.classifier, *(row.cell(each) for row in rows)] for each in alike]
        constants = [row.constant(alike[0]) for row in rows]
        if set(constants) != {"-"}:
            columns.append(["best constant", *constants])
    header, *body = map(list, zip(*columns, strict=True))
    return header, body


def summary(scores: Scores) -> str:
    """States the figures in a few sentences, for someone who has not read their method."""

    def beside_a_constant(field: str, noun: str) -> str:
        own, constant = scores.over_kinds[field], scores.constants_over_kinds[field]
        means = f" The mean over kinds is {_mean(own)}, and a constant's is {_mean(constant)}."
        return f"The best constant {noun} gets {scores.constants[field].hits}." + (
            means if len(own.kinds) > 1 else ""
        )

    kinds = ", ".join(f"{kind} {each.hits} of {each.of}" for kind, each in scores.buckets.items())
    answers, joint = scores.both_answers_right, scores.joint
    sentences: list[str] = []
    if answers.of:
        sentences.append(
            '"Is it mine?" and "Will a rerun help?" were both answered, and right, in'
            f" {answers.hits} of {answers.of}. {beside_a_constant('both_answers_right', 'answer')}"
        )
    sentences.append(
        "The verdict (where the fix goes, and whether it is intermittent) was right in"
        f" {joint.hits} of {joint.of}{kinds and f': {kinds}'}."
        f" {beside_a_constant('joint', 'verdict')}"
    )
    if joint.of < _FEW:
        sentences.append("So few cases say little: see the intervals.")
    return " ".join(sentences)


def render(evaluation: Evaluation) -> str:
    every = evaluation.columns
    parts = [
        "# Evaluation",
        "This page is generated. In brackets are the counts, and Wilson's 95% interval."
        " In a mean over kinds, each kind of case counts alike, however many cases it has.",
        _table(*headline(every)),
        "![The reliability curve](reliability.svg)",
        "## By kind",
        "The constant answer here is the one with the best mean over kinds.",
        _table(*_grid("Both are answered, and right", _kinds("both_answers_right", every), every)),
        _table(*_grid("Right on both axes", _kinds("joint", every), every)),
    ]
    groups: dict[str, Callable[[Scores], dict[str, Share]]] = {
        "By verdict": _verdicts,
        "By application": lambda s: s.applications,
        "Ablation": lambda s: s.ablation,
    }
    for title, shares in groups.items():
        if keys := dict.fromkeys(key for each in every for key in shares(each)):
            rows = ([key, *(figure(shares(each).get(key)) for each in every)] for key in keys)
            names = (each.classifier for each in every)
            parts += [f"## {title}", _table(["Right on both axes", *names], rows)]
    for scores in every:
        parts += [f"## Confusion: {prose(scores.classifier)}", *_confusions(scores)]
    return "\n\n".join(parts) + "\n"


def _kinds(field: str, every: Sequence[Scores]) -> list[_Row]:
    def row(kind: str) -> _Row:
        return _Row(
            kind,
            lambda s: figure(s.over_kinds[field].kinds.get(kind)),
            lambda s: _percent(s.constants_over_kinds[field].kinds.get(kind)),
        )

    _, mean = _question("", field)
    return [*map(row, every[0].over_kinds[field].kinds), replace(mean, title="Mean over kinds")]


def _verdicts(scores: Scores) -> dict[str, Share]:
    counts = {each.label: scores.recall(each.label) for each in Quadrant}
    return {name: share(n < right for n in range(of)) for name, (right, of) in counts.items() if of}


def _confusions(scores: Scores) -> Iterable[str]:
    def tally(truths: list[Quadrant], answers: list[str]) -> str:
        return str(sum(scores.confusion[q.label].get(each, 0) for q in truths for each in answers))

    axes = (
        {quadrant.label: [quadrant] for quadrant in Quadrant},
        {owner.value: [q for q in Quadrant if q.owner is owner] for owner in Owner},
        {each.value: [q for q in Quadrant if q.determinism is each] for each in Determinism},
    )
    for classes in axes:
        said = {name: [q.label for q in members] for name, members in classes.items()}
        said |= {NO_VERDICT: [NO_VERDICT]} if scores.answered.value < 1 else {}
        rows = (
            [name, *(tally(truths, each) for each in said.values())]
            for name, truths in classes.items()
        )
        yield _table(["Truth, and what was said", *said], rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[prose(cell) if cell != "-" else cell for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
