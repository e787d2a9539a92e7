"""The files in `--out`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from msgspec import json

from ..schemas.analysis import AnalysisFile, FailureAnalysis
from ..schemas.bundle import Bundle
from ..schemas.state import Analysed, Transition
from ..schemas.triage import Triage, TriagedRun
from ..stages.report import document
from ..stages.report.entries import Setting

_T = TypeVar("_T")


def markdown(run: TriagedRun, setting: Setting) -> str:
    try:
        return document.render(run, setting)
    except Exception:
        return document.render_plainly(run.triage)


def write(out: Path, run: TriagedRun, report: str) -> None:
    out.mkdir(parents=True, exist_ok=True)
    (out / "report.md").write_bytes(report.encode(errors="replace"))
    (out / "triage.json").write_bytes(json.encode(run.triage))
    (out / "analysis.json").write_bytes(json.encode(AnalysisFile(failures=[*_analyses(run)])))
    _write_lines(out / "trace.jsonl", run.trace)
    _write_lines(out / "bundles.jsonl", (each.bundle for each in run.reported if each.bundle))


def read_triage(out: Path) -> Triage:
    return json.decode((out / "triage.json").read_bytes(), type=Triage)


def read_trace(out: Path) -> list[Transition]:
    return list(_read_lines(out / "trace.jsonl", Transition))


def read_bundles(out: Path) -> Iterator[Bundle]:
    return _read_lines(out / "bundles.jsonl", Bundle)


def _analyses(run: TriagedRun) -> Iterator[FailureAnalysis]:
    for each in run.reported:
        if isinstance(each.won, Analysed):
            found = each.won.analysis
            yield FailureAnalysis(
                id=each.entry.id,
                signature=found.fingerprint.signature,
                cluster=found.fingerprint.cluster,
                origin=found.origin,
                outcomes=found.outcomes,
                flakiness=found.flakiness,
                streak=found.streak,
            )


def _write_lines(file: Path, values: Iterable[object]) -> None:
    encode = json.Encoder().encode
    with file.open("wb") as stream:
        stream.writelines(encode(value) + b"\n" for value in values)


def _read_lines(file: Path, kind: type[_T]) -> Iterator[_T]:
    with file.open("rb") as stream:
        yield from map(json.Decoder(kind).decode, stream)
