"""The files in `--out`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from msgspec import json

from ..budget.storage import write_atomically
from ..schemas.analysis import AnalysisFile, FailureAnalysis
from ..schemas.fix_pack import FixPack
from ..schemas.state import Analysed, Bundled, Transition
from ..schemas.triage import Triage, TriagedRun
from .rendering import Rendered

_T = TypeVar("_T")


FIX_PACK = "fixes.json"


def write_pack(out: Path, pack: FixPack) -> None:
    write_atomically(out / FIX_PACK, json.format(json.encode(pack)) + b"\n")


def write(out: Path, rendered: Rendered) -> None:
    run = rendered.run
    files = {
        "report.md": rendered.report.encode(errors="replace"),
        "triage.json": json.encode(run.triage),
        "analysis.json": json.encode(AnalysisFile(failures=[*_analyses(run)])),
        "trace.jsonl": _lines(run.trace),
        "bundles.jsonl": _lines(each.won for each in run.reported if each.bundle),
    }
    for name, data in files.items():
        write_atomically(out / name, data)
    if rendered.pack:
        write_pack(out, rendered.pack)
    else:
        (out / FIX_PACK).unlink(missing_ok=True)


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
