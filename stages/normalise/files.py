"""Finds the report files that the arguments mean, and reads them as the shards of one run."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...checkout.paths import PathMap
from ...ecosystems import report_formats
from ...ecosystems.formats import foreign
from ...ecosystems.reading.refusal import Malformed, NotAReport
from ...ecosystems.report_ranking import rank_of
from ...plumbing.sanitise import sanitise
from ...plumbing.text import decode
from ...schemas.run import Report, TestRun
from .attempts import with_attempts_folded
from .copies import without_copies

_LARGEST = 10**9
_SUFFIXES = (".xml", ".json", *report_formats.OWN_SUFFIXES)


def read_run(arguments: Sequence[str], paths: PathMap) -> TestRun:
    reports: list[Report] = []
    missing: list[str] = []
    malformed: list[str] = []
    ignored: list[str] = []
    digests: list[bytes] = []
    ranks: dict[str, int] = {}
    is_report: dict[str, bool] = {}
    for argument in arguments:
        files = list(_expand(argument))
        for file in files:
            if (real := os.path.realpath(file)) in is_report:
                continue
            is_report[real] = True
            try:
                text, digest = _text(file)
                tests = report_formats.read(text, paths)
                reports.append(Report(sanitise(str(file)), tests, digest=digest))
                digests.append(digest)
                ranks[reports[-1].name] = rank_of(text)
            except Malformed as error:
                is_meant = (
                    file == Path(argument) or file.suffix.lower() in report_formats.OWN_SUFFIXES
                )
                stray = isinstance(error, NotAReport) and not is_meant
                is_report[real] = not stray
                (ignored if stray else malformed).append(sanitise(f"{file}: {error}", 1000))
        if not any(is_report[os.path.realpath(file)] for file in files):
            cause = "no such file"
            if files or os.path.isdir(argument):  # noqa: PTH112
                cause = foreign.of_folder(argument) or "no test report was found there"
            missing.append(sanitise(f"{argument}: {cause}"))
    digest = hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]
    reports = without_copies(with_attempts_folded(reports), ranks)
    return TestRun(tuple(reports), tuple(missing), tuple(malformed), tuple(ignored), digest)


def _expand(argument: str) -> Iterator[Path]:
    is_literal = os.path.exists(argument)  # noqa: PTH110 - unlike pathlib's, it never raises
    matches = [argument] if is_literal else _matches(argument)
    for path in sorted(map(Path, matches)):
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*")):
            within = file.relative_to(path).parts
            hidden = any(part.startswith(".") or part == "node_modules" for part in within)
            if file.suffix.lower() in _SUFFIXES and file.is_file() and not hidden:
                yield file


def _matches(pattern: str) -> list[str]:
    """Expand a glob. As in a shell, `**` follows no link, since a workspace's form cycles."""
    from wcmatch import glob  # Slow to import, and most arguments are plain names.

    return glob.glob(pattern.replace(os.sep, "/"), flags=glob.GLOBSTAR)


def _text(file: Path) -> tuple[str, bytes]:
    try:
        if file.stat().st_size > _LARGEST:
            raise Malformed("the file is over the limit of 1 GB. Split the run into shards")
        data = file.read_bytes()
    except OSError as error:
        raise Malformed(f"the file can't be read ({error.strerror})") from error
    text = decode(data)
    is_sidecar = file.suffix.lower() not in _SUFFIXES
    if packed := foreign.of_bytes(data):
        raise NotAReport(packed) if is_sidecar else Malformed(packed)
    if "\0" in text[: 512 if is_sidecar else 4]:  # Further on, a test may have printed one.
        refusal = NotAReport if is_sidecar else Malformed
        raise refusal("the file is not text in UTF-8, or in UTF-16 with its byte order mark")
    return text, hashlib.sha256(data).digest()
