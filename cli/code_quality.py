"""What keeps a run from being green, for a forge that compares it with the default branch's."""

from collections.abc import Iterator
from hashlib import sha256

from msgspec import json
from msgspec.structs import replace

from ..schemas.ci import Annotation
from ..schemas.run import Status
from ..schemas.triage import MISSING_TESTS, UNREADABLE, Triage
from ..stages.report.annotations import annotations
from ..stages.report.causes import Cause, causes
from ..stages.report.context import ReportContext
from ..stages.report.headline import headline


def findings(triage: Triage, context: ReportContext) -> Iterator[tuple[str, Annotation]]:
    """Each under a fingerprint that is equal wherever one `name`'s test fails in one way.

    They are worked out only if a forge reads them.
    """
    for key, each in (*_failures(triage, context), *_gaps(triage, context)):
        yield sha256(json.encode((context.name, key))).hexdigest(), each


def _failures(triage: Triage, context: ReportContext) -> Iterator[tuple[object, Annotation]]:
    files = context.checkout.files
    for cause in (each for each in _comparable(triage) if each.first.status is Status.FAILED):
        key = min((each.id, each.cluster) for each in cause.members)
        test_file = cause.first.file if cause.first.file in files else ""
        for each in annotations([cause]):
            yield key, each if each.path in files else replace(each, path=test_file, line=1)


def _comparable(triage: Triage) -> Iterator[Cause]:
    """A check's findings are compared one by one, since the default branch may have some."""
    for cause in causes(triage):
        parts = [[each] for each in cause.members] if cause.first.check else [cause.members]
        yield from (Cause(cause.blame, cause.text, members) for members in parts)


def _gaps(triage: Triage, context: ReportContext) -> Iterator[tuple[object, Annotation]]:
    """What may hide failures."""
    gaps = {e.reason: e.detail for e in triage.degraded if e.reason in (UNREADABLE, MISSING_TESTS)}
    if not (gaps or triage.failures or triage.totals.passed):
        gaps = {"no_tests": headline(triage, context.branch)}
    for reason, detail in gaps.items():
        yield reason, Annotation("error", "Not known to be green", detail)
