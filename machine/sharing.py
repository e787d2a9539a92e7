"""Which failures share a model's call, and whose call comes first."""

from collections import defaultdict
from collections.abc import Iterable

from ..schemas.analysis import Origin
from ..schemas.run import Status
from ..schemas.state import Bundled
from ..stages.triage.rules import judge
from .walk import Walk

_KNOWN = {
    Origin.NEW: 0,
    Origin.UNKNOWN: 0,
    Origin.SEEN_INTERMITTENTLY: 1,
    Origin.ALREADY_FAILING: 2,
}


def by_cause(walks: Iterable[Walk]) -> list[list[Walk]]:
    """A group's first stands for the rest. New comes before known, and unclear before clear."""
    groups: defaultdict[object, list[Walk]] = defaultdict(list)
    for walk in sorted(walks, key=lambda walk: walk.failure):
        value: Bundled = walk.value
        analysis = value.analysis
        groups[
            analysis.keys.cluster, value.failure.test.status, analysis.origin, analysis.rerun
        ].append(walk)
    return sorted(groups.values(), key=lambda group: _priority(group[0].value))


def _priority(value: Bundled) -> tuple[int, bool, float]:
    retried = value.failure.test.status is Status.FLAKY
    return _KNOWN[value.analysis.origin], retried, judge(value.bundle).confidence
