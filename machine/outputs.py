"""The files in `--out`, which may also hold the user's own. Those are never lost.

The reports always have their names, so another tool's file of such a name is renamed first. An
extra, such as the log, leaves the other tool's file where it is, and takes a name with a prefix.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import DecodeError, Raw, Struct, json

from ..plumbing.storage import remove_abandoned_drafts, write_atomically
from ..schemas.analysis import AnalysisFile, FailureAnalysis
from ..schemas.fix_pack import FixPack
from ..schemas.run import Totals
from ..schemas.state import Analysed, Bundled, Transition
from ..schemas.triage import Triage, TriagedRun
from . import ownership
from .rendering import Rendered

_T = TypeVar("_T")


FIX_PACK = "fixes.json"
LOG = "test.log"
CODE_QUALITY = "code-quality.json"
FIX_PATCH = "fix.patch"
_EXTRAS = (FIX_PACK, LOG, CODE_QUALITY, FIX_PATCH)
_REPORTS = ("report.md", "triage.json", "analysis.json", "trace.jsonl", "bundles.jsonl")
_PREFIX = "whyred-"


class _TriageMarks(Struct):
    """These fields are in the `triage.json` of every release."""

    totals: Totals
    degraded: Raw
    failures: Raw


class _OwnFinding(Struct):
    check_name: Literal["whyred"]


def write_pack(out: Path, pack: FixPack) -> Path:
    return write_extra(out, FIX_PACK, json.format(json.encode(pack)) + b"\n")


def write_log(out: Path, redacted: str) -> Path:
    return write_extra(out, LOG, redacted.encode(errors="replace"))


def write_code_quality(out: Path, document: bytes) -> Path:
    return write_extra(out, CODE_QUALITY, document)


def write_extra(out: Path, name: str, data: bytes) -> Path:
    """Write one of the extras, and return where it went."""
    remove_extra(out, name)
    _set_aside(file := place_of_extra(out, name))
    write_atomically(file, data)
    ownership.claim(file)
    return file


def place_of_extra(out: Path, name: str) -> Path:
    """Say where an extra will go, once that of an earlier run is removed."""
    return out / (_PREFIX + name if os.path.lexists(out / name) else name)


def remove_extra(out: Path, name: str) -> Path | None:
    """Remove an extra if whyred wrote it, and return where it was."""
    for file in (out / name, out / (_PREFIX + name)):
        with suppress(OSError):
            if ownership.is_ours(file) or _is_ours_by_content(file):
                file.unlink()
                return file
    return None


def clear(out: Path) -> None:
    """Remove an earlier run's outputs, so that none can pass for this run's."""
    remove_abandoned_drafts(out.absolute())
    for name in _EXTRAS:
        while remove_extra(out, name):
            pass
    _vacate_reports(out)
    ownership.forget(out)


def _vacate_reports(out: Path) -> None:
    # Earlier releases kept no record of their files.
    are_ours = not ownership.has_record(out) and _is_ours_by_content(out / "triage.json")
    for file in (out / name for name in _REPORTS):
        with suppress(OSError):
            if are_ours or ownership.is_ours(file):
                file.unlink()
            else:
                _set_aside(file)


def _is_ours_by_content(file: Path) -> bool:
    """Whether a file has a content that only whyred writes."""
    kinds = {"triage.json": _TriageMarks, FIX_PACK: FixPack, CODE_QUALITY: list[_OwnFinding]}
    with suppress(OSError, DecodeError, RecursionError):
        if file.name.endswith(FIX_PATCH):
            first, line_end, patch = file.read_bytes().partition(b"\n")
            return first + line_end == _seal(patch)
        return file.name in kinds and bool(json.decode(file.read_bytes(), type=kinds[file.name]))
    return False


def _seal(patch: bytes) -> bytes:
    """Git skips this first line. It tells a stale patch even where our record of files is lost."""
    return f"# Verified by whyred ({hashlib.sha256(patch).hexdigest()[:12]})\n".encode()


def _set_aside(file: Path) -> None:
    """Free a name that another tool's file has."""
    if file.is_file():
        names = (file.with_name(f"{file.name}.kept-{n}") for n in count(1))
        file.rename(next(name for name in names if not os.path.lexists(name)))


def write(out: Path, rendered: Rendered) -> None:
    run = rendered.run
    contents = (
        rendered.report.encode(errors="replace"),
        json.encode(run.triage),
        json.encode(AnalysisFile(failures=[*_analyses(run)])),
        _lines(run.trace),
        _lines(_bundled(run)),
    )
    _vacate_reports(out)
    for name, data in zip(_REPORTS, contents, strict=True):
        write_atomically(out / name, data)
    ownership.claim(*(out / name for name in _REPORTS))
    if rendered.pack:
        write_pack(out, rendered.pack)
    if run.patch:
        write_extra(out, FIX_PATCH, _seal(run.patch) + run.patch)


def read_triage(out: Path) -> Triage:
    return json.decode((out / "triage.json").read_bytes(), type=Triage)


def read_trace(out: Path) -> list[Transition]:
    return list(_read_lines(out / "trace.jsonl", Transition))


def read_bundles(out: Path) -> Iterator[Bundled]:
    return _read_lines(out / "bundles.jsonl", Bundled)


def _analyses(run: TriagedRun) -> Iterator[FailureAnalysis]:
    for each in run.reported:
        if isinstance(each.progress, Analysed | Bundled):
            found = each.progress.analysis
            yield FailureAnalysis(
                id=each.entry.id,
                signature=found.keys.signature,
                cluster=found.keys.cluster,
                origin=found.origin,
                outcomes=found.outcomes,
                flakiness=found.flakiness,
                streak=found.streak,
            )


def _bundled(run: TriagedRun) -> Iterator[Bundled]:
    """Leave out what came later, since a model's edits are not redacted."""
    values = (each.progress for each in run.reported if isinstance(each.progress, Bundled))
    return (Bundled(each.bundle, each.signals, each.hint) for each in values)


def _lines(values: Iterable[object]) -> Iterator[bytes]:
    encode = json.Encoder().encode
    return (encode(value) + b"\n" for value in values)


def _read_lines(file: Path, kind: type[_T]) -> Iterator[_T]:
    with file.open("rb") as stream:
        yield from map(json.Decoder(kind).decode, stream)
