"""Writes `eval.md`."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from ..schemas.evaluation import Evaluation, Scores, Share
from ..schemas.verdict import Determinism, Owner, Quadrant
from ..stages.report.footer import spending
from ..stages.report.markdown import prose
from .scoring import CONFIDENT, NO_VERDICT

_FEW = 30


def figure(share: Share | None) -> str:
    if not share or not share.of:
        return "-"
    low, high = share.interval
    return f"{share.value:.0%} ({share.hits}/{share.of}; {low:.0%} to {high:.0%})"


_ROWS: dict[str, Callable[[Scores], str]] = {
    "False acquittals": lambda s: figure(s.false_acquittals),
    "`mine` is answered": lambda s: figure(s.mine_given),
    "`mine` is right": lambda s: figure(s.mine_right),
    "`rerun_helps` is answered": lambda s: figure(s.rerun_helps_given),
    "`rerun_helps` is right": lambda s: figure(s.rerun_helps_right),
    "Both are answered, and right": lambda s: figure(s.both_answers_right),
    "Right on both axes": lambda s: figure(s.joint),
    "Owner": lambda s: figure(s.owner),
    "Determinism": lambda s: figure(s.determinism),
    "Product races: recall": lambda s: figure(s.race_recall),
    "Product races: precision": lambda s: figure(s.race_precision),
    "Regressions called intermittent": lambda s: figure(s.regressions_called_intermittent),
    "Deterministic called intermittent": lambda s: figure(s.steady_called_intermittent),
    f"Confidence of {CONFIDENT} or more": lambda s: figure(s.confident),
    "Right among those": lambda s: figure(s.right_when_confident),
    "First suspect is the culprit": lambda s: figure(s.first_suspect),
    "Calibration error": lambda s: f"{s.calibration_error:.2f}",
    "AUROC": lambda s: "-" if s.auroc is None else f"{s.auroc:.2f}",
}
_MODEL_ROWS: dict[str, Callable[[Scores], str]] = {
    "Gave a verdict": lambda s: figure(s.answered),
    "All samples agree": lambda s: figure(s.model and s.model.self_consistency),
    "Invented quotes": lambda s: figure(s.model and s.model.invented_quotes),
    "Spent": lambda s: spending(s.model.usage) if s.model else "-",
}


_CONSTANTS = {  # the rows that a constant answer can score in, and their keys in `constants`
    "`mine` is right": "mine_right",
    "`rerun_helps` is right": "rerun_helps_right",
    "Both are answered, and right": "both_answers_right",
    "Right on both axes": "joint",
    "Owner": "owner",
    "Determinism": "determinism",
    "Product races: precision": "race_precision",
}


def headline(every: Sequence[Scores]) -> tuple[list[str], list[list[str]]]:
    """Returns the header and the rows. Each set of cases has its own best constant answer."""
    rows = _ROWS | (_MODEL_ROWS if any(each.model for each in every) else {})
    columns = [["", *rows]]
    for _, group in groupby(every, key=lambda each: each.constants):
        alike = list(group)
        columns += [[each.classifier, *(cell(each) for cell in rows.values())] for each in alike]
        constants = {"joint": alike[0].constant_guess} | alike[0].constants
        shares = (constants.get(_CONSTANTS.get(name, "")) for name in rows)
        columns.append(
            ["best constant", *(f"{e.value:.0%}" if e and e.of else "-" for e in shares)]
        )
    header, *body = map(list, zip(*columns, strict=True))
    return header, body


def summary(scores: Scores) -> str:
    """States the figures in a few sentences, for someone who has not read their method."""
    kinds = ", ".join(f"{kind} {each.hits} of {each.of}" for kind, each in scores.buckets.items())
    answers, joint = scores.both_answers_right, scores.joint
    sentences: list[str] = []
    if answers and answers.of:
        sentences.append(
            '"Is it mine?" and "Will a rerun help?" were both answered, and right, in'
            f" {answers.hits} of {answers.of}."
        )
        if constant := scores.constants.get("both_answers_right"):
            sentences.append(f"The best constant answer gets {constant.hits}.")
    sentences.append(
        "The verdict (where the fix goes, and whether it is intermittent) was right in"
        f" {joint.hits} of {joint.of}{kinds and f': {kinds}'}."
        f" The best constant verdict gets {scores.constant_guess.hits}."
    )
    if joint.of < _FEW:
        sentences.append("So few cases say little: see the intervals.")
    return " ".join(sentences)


def render(evaluation: Evaluation) -> str:
    every = evaluation.classifiers
    names = [each.classifier for each in every]
    parts = [
        "# Evaluation",
        "Generated. In brackets: the counts, and Wilson's 95% interval.",
        _table(*headline(every)),
        "![The reliability curve](reliability.svg)",
    ]
    groups = {
        "By bucket": [each.buckets for each in every],
        "By application": [each.applications for each in every],
        "Ablation": [each.ablation for each in every],
    }
    for title, columns in groups.items():
        if keys := dict.fromkeys(key for column in columns for key in column):
            rows = ([key, *(figure(column.get(key)) for column in columns)] for key in keys)
            parts += [f"## {title}", _table(["Right on both axes", *names], rows)]
    for scores in every:
        parts += [f"## Confusion: {prose(scores.classifier)}", *_confusions(scores)]
    return "\n\n".join(parts) + "\n"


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
