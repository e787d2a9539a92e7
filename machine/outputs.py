"""The files in `--out`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import json

from ..budget.storage import remove_abandoned_drafts, write_atomically
from ..schemas.analysis import AnalysisFile, FailureAnalysis
from ..schemas.fix_pack import FixPack
from ..schemas.state import Analysed, Bundled, Transition
from ..schemas.triage import Triage, TriagedRun
from .rendering import Rendered

_T = TypeVar("_T")


FIX_PACK = "fixes.json"
LOG = "test.log"
CODE_QUALITY = "code-quality.json"
_FILES = ("report.md", "triage.json", "analysis.json", "trace.jsonl", "bundles.jsonl")


def write_pack(out: Path, pack: FixPack) -> None:
    write_atomically(out / FIX_PACK, json.format(json.encode(pack)) + b"\n")


def clear(out: Path) -> None:
    """Remove an earlier run's outputs, so that none can pass for this run's."""
    remove_abandoned_drafts(out.absolute())
    for name in (*_FILES, FIX_PACK, LOG, CODE_QUALITY):
        with suppress(OSError):
            (out / name).unlink()


def write(out: Path, rendered: Rendered) -> None:
    run = rendered.run
    contents = (
        rendered.report.encode(errors="replace"),
        json.encode(run.triage),
        json.encode(AnalysisFile(failures=[*_analyses(run)])),
        _lines(run.trace),
        _lines(each.won for each in run.reported if each.bundle),
    )
    for name, data in zip(_FILES, contents, strict=True):
        write_atomically(out / name, data)
    if rendered.pack:
        write_pack(out, rendered.pack)


def read_triage(out: Path) -> Triage:
    return json.decode((out / "triage.json").read_bytes(), type=Triage)


def read_trace(out: Path) -> list[Transition]:
    return list(_read_lines(out / "trace.jsonl", Transition))


def read_bundles(out: Path) -> Iterator[Bundled]:
    return _read_lines(out / "bundles.jsonl", Bundled)


def _analyses(run: TriagedRun) -> Iterator[FailureAnalysis]:
    for each in run.reported:
        if isinstance(each.won, Analysed | Bundled):
            found = each.won.analysis
            yield FailureAnalysis(
                id=each.entry.id,
                signature=found.keys.signature,
                cluster=found.keys.cluster,
                origin=found.origin,
                outcomes=found.outcomes,
                flakiness=found.flakiness,
                streak=found.streak,
            )


def _lines(values: Iterable[object]) -> Iterator[bytes]:
    encode = json.Encoder().encode
    return (encode(value) + b"\n" for value in values)


def _read_lines(file: Path, kind: type[_T]) -> Iterator[_T]:
    with file.open("rb") as stream:
        yield from map(json.Decoder(kind).decode, stream)
