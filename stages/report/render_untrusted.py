"""Renders a report again, from a `triage.json` of which a fork may have chosen every byte."""

from dataclasses import dataclass
from typing import Any, cast

import msgspec

from ...plumbing.sanitise import clean
from ...schemas.triage import Triage
from . import document
from .causes import Blame, blame_of
from .context import Links
from .headline import rerun_helps


class Unreadable(Exception):
    pass


@dataclass(frozen=True)
class ForkReport:
    name: str
    report: str
    is_red: bool
    rerun_helps: bool
    blame: Blame  # of its most pressing failure


def retell(data: bytes, branch: str, source_url: str) -> ForkReport:
    """Renders a fork's report. Its only links are to files under `source_url`."""
    try:
        triage = msgspec.convert(_cleaned(msgspec.json.decode(data)), Triage)
        if triage.version != 1:
            raise Unreadable(f"it has version {triage.version}")
        links = Links(branch=branch, source_url=source_url, links_issues=False)
        report = document.render(triage, links)
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
        raise Unreadable(str(error)) from error
    if document.size(report) > document.LONGEST:
        raise Unreadable("its report is too long for a comment")
    blame = min(map(blame_of, triage.failures), default=max(Blame))
    return ForkReport(
        triage.report.name, report, triage.needs_attention, rerun_helps(triage), blame
    )


def _cleaned(value: Any) -> Any:
    """Drops the invisible characters that whyred itself would have dropped."""
    match value:
        case str():
            return clean(value)
        case list():
            return [_cleaned(each) for each in cast("list[Any]", value)]
        case dict():
            return {key: _cleaned(each) for key, each in cast("dict[str, Any]", value).items()}
        case _:
            return value
