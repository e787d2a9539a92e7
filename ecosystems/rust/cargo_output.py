"""Reads what `cargo test` prints. Each test gets the id that cargo-nextest would give it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import Error, Status, TestResult
from .. import stacks
from ..reading.results import as_attempts, broken
from ..rewording import reworded
from .binaries import TEST_FILE, package_around, packages, root_file
from .language import panic_message

RUNNER = "cargo"

_HEADING = re.compile(
    r" +(?:Running (?P<unit>unittests )?(?P<source>.+) \(.*?(?P<name>[^/\\]+?)(?:-\w{16})?\)"
    r"|Running `.*/(?P<verbose>[^/ ]+)-[0-9a-f]{16}\b[^/]*`|Doc-tests \S+)"
)
_BEGINNING = re.compile(r"running (\d{1,9}) tests?")
_TEST = re.compile(r"test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. ?(.*)")
_EXAMPLE = re.compile(r"(?P<file>.+?) - ?(?P<item>.*?) ?\(line (?P<line>\d{1,9})\)")
_CAPTURED = re.compile(r"^---- (.+) stdout ----\n", re.MULTILINE)
_LISTED = re.compile(r"\n(?:failures|successes):\n((?:    .+\n)+)")
_HINT = re.compile(r"to rerun pass [`'](?:-p (\S+) )?--(\w+) ?([\w-]*)")
_DEATH = re.compile(r"process didn't exit successfully: .*\(((?:signal|exit status): .+)\)")
_COMPLAINT = re.compile(r"^(?:[Ee]rror(?:\[\w+\])?: |note: test did not panic).*", re.MULTILINE)
_COMPILE_ERROR = re.compile(
    r"^error(?:\[\w+\])?: (?P<message>.+)\n *--> (?P<file>.+?):(?P<line>\d{1,9}):\d+(?:\n.+)*",
    re.MULTILINE,
)
_MOST_UNBUILT_FILES = 20


@dataclass
class _Section:
    """What one test program printed."""

    size: int
    heading: re.Match[str] | None
    said: dict[str, str] = field(default_factory=dict[str, str])  # after each test's name
    lines: list[str] = field(default_factory=list[str])
    has_summary: bool = False
    is_finished: bool = False


def read(output: str, workspace: str, paths: PathMap) -> list[TestResult]:
    """`workspace` is the folder from which the output names files."""
    hints = [_binary_in_hint(each, workspace, paths) for each in _HINT.finditer(output)]
    tests: list[TestResult] = []
    red = 0  # cargo gives one hint for each program that failed.
    for section in _sections(output.split("\n")):
        binary = _binary_in_heading(section.heading, paths)
        if not (section.is_finished and not section.has_summary):
            binary = binary or "".join(hints[red : red + 1])
            red += 1
        tests += _results(section, binary, output, workspace, paths)
    # A program with its own harness names no tests. Examples are named by their own files.
    explained = {test.scope for test in tests if test.status is Status.FAILED}
    others = (each for each in hints if each not in explained and "::doc/" not in each)
    tests += (_died(each, output) for each in others if len(hints) > red)
    return as_attempts(tests) + _unbuilt(output, workspace, paths)


def _sections(lines: list[str]) -> list[_Section]:
    sections: list[_Section] = []
    headings: list[re.Match[str]] = []
    for line in lines:
        current = sections[-1] if sections and not sections[-1].is_finished else None
        if heading := _HEADING.fullmatch(line):
            headings.append(heading)
        elif (begun := _BEGINNING.fullmatch(line)) and not (current and current.has_summary):
            sections.append(_Section(int(begun[1]), headings[-1] if headings else None))
        elif current:
            _add(current, line)
    # Headings come through another pipe, and may overtake the tests of the program before.
    programs = [each for each in headings if each["name"] or each["verbose"]]
    of_programs = [each for each in sections if not any(map(_EXAMPLE.fullmatch, each.said))]
    spare = of_programs[len(programs) :]
    if len(programs) <= len(of_programs) and not any(each.size for each in spare):
        for section, heading in zip(of_programs, programs, strict=False):
            section.heading = heading
    return sections


def _add(section: _Section, line: str) -> None:
    """The summary quotes what the failed tests printed, which may look like anything."""
    before = next((each for each in reversed(section.lines[-2:]) if each), "")
    is_last = not section.has_summary or before.startswith("    ") or before.endswith(":")
    if line.startswith("test result: ") and is_last:
        section.is_finished = True
        section.has_summary = "FAILED" in line
    elif line in ("failures:", "successes:"):
        section.has_summary = True
    elif not section.has_summary and (test := _TEST.match(line)):
        section.said[test[1]] = test[2]
    section.lines.append(line)


def _results(
    section: _Section, binary: str, output: str, workspace: str, paths: PathMap
) -> Iterator[TestResult]:
    text = "\n".join([*section.lines, ""])
    parts = _CAPTURED.split(_LISTED.sub("", text).rpartition("test result: ")[0])
    captured = dict(zip(parts[1::2], parts[2::2], strict=True))
    listed = _LISTED.findall(text)[-1:] if section.has_summary else []
    failed = [line.strip() for each in listed for line in each.splitlines()]
    failed += (name for name, said in section.said.items() if said.startswith("FAILED"))
    killer = "" if section.is_finished else _killer(section, output)
    seen = Counter[str]()
    for name in sorted({*section.said, *failed, *filter(None, [killer])}, key=_place_in_source):
        test = _named(name, binary, seen, workspace, paths)
        if name == killer:
            died = _died(binary, output)
            hides = max(section.size - len({*section.said, killer}), 0)
            yield replace(test, errors=died.errors, is_unfinished=True, hides=hides)
        elif name in failed:
            error = _error(captured.get(name, "").strip() or _panic_of(name, output))
            file = test.file or _test_file_in(error, name, paths)
            yield replace(test, file=file, errors=(error,), output=error.stack)
        else:
            is_ignored = section.said[name].startswith("ignored")
            yield replace(test, status=Status.SKIPPED if is_ignored else Status.PASSED)
    if not (section.is_finished or killer):
        yield replace(_died(binary, output), hides=max(section.size - len(section.said), 0))


def _named(
    name: str, binary: str, seen: Counter[str], workspace: str, paths: PathMap
) -> TestResult:
    """An example in the docs is numbered within its item, since its line moves with any edit."""
    if example := _EXAMPLE.fullmatch(name):
        package = package_around(posixpath.join(workspace, example["file"]), paths)
        binary, name = f"{package}::doc/{package}", f"{example['file']} - {example['item']}"
        seen[name] += 1
        name = name.removesuffix(" - ") + f" #{seen[name]}" * (seen[name] > 1)
    test_id, file = f"{binary}::{name}".removeprefix("::"), root_file(binary, paths)
    return TestResult(test_id, file, (name,), Status.FAILED, RUNNER, worker=binary, scope=binary)


def _place_in_source(name: str) -> tuple[str, int]:
    example = _EXAMPLE.fullmatch(name)
    return (example["file"], int(example["line"])) if example else (name, 0)


def _killer(section: _Section, output: str) -> str:
    """The test that ended its program: the one that had begun, or else the one that overflowed."""
    ended = ("ok", "FAILED", "ignored")
    begun = (name for name, said in section.said.items() if not said.startswith(ended))
    overflowed = re.findall(r"thread '(.+)'.* has overflowed its stack", output)
    return next(begun, "") or next((each for each in overflowed if each != "main"), "")


def _died(binary: str, output: str) -> TestResult:
    how = _DEATH.search(output)
    message = f"The test program {binary} failed".replace("  ", " ") + (
        f": {how[1]}" if how else ""
    )
    before = output[: how.end() if how else None].split("\n")[-30:]
    failure = broken("", RUNNER, Error(message, "\n".join(before)))
    return replace(failure, id=binary or failure.id, scope=binary)


def _panic_of(name: str, output: str) -> str:
    """Under `--nocapture`, a panic is printed as it happens."""
    pattern = rf"thread '{re.escape(name)}' .*(?:\n(?!thread '|test |failures:|note: ).+)*"
    found = re.search(pattern, output)
    return found[0] if found else ""


def _error(printed: str) -> Error:
    complaint = _COMPLAINT.search(printed)
    first_line = printed.partition("\n")[0]
    message = panic_message(printed) or (complaint[0] if complaint else first_line)
    return reworded(Error(first_line, printed), message or "The test failed, and printed nothing.")


def _test_file_in(error: Error, name: str, paths: PathMap) -> str:
    frames = () if _EXAMPLE.fullmatch(name) else stacks.parse(error.stack)
    own = (paths.place(frame.path) for frame in reversed(frames) if not frame.library)
    return next(filter(TEST_FILE.search, own), "")


def _binary_in_heading(heading: re.Match[str] | None, paths: PathMap) -> str:
    if not (heading and heading["source"]):
        return ""
    source = paths.place(heading["source"])
    package, crate = package_around(source, paths), heading["name"]
    within = source.removeprefix(posixpath.join(packages(paths).get(package, ""), ""))
    # The compiler's name for a program has `_` where cargo's may have `-`.
    written = re.findall(r'name *= *"([^"]+)"', _manifest_of(package, paths))
    spellings = (*re.split(r"[/.]", within), *written)
    name = next((each for each in spellings if each.replace("-", "_") == crate), crate)
    if within.startswith(("benches/", "examples/")):
        return f"{package}::{'bench' if within.startswith('b') else 'example'}/{name}"
    if not heading["unit"]:
        return f"{package}::{name}"
    is_binary = re.search(r"(?:^|/)(?:main\.rs$|bin/)", within)
    return f"{package}::bin/{name}" if is_binary else package


def _manifest_of(package: str, paths: PathMap) -> str:
    return paths.read(posixpath.join(packages(paths).get(package, ""), "Cargo.toml")) or ""


def _binary_in_hint(hint: re.Match[str], workspace: str, paths: PathMap) -> str:
    package, kind, name = hint.groups()
    package = package or package_around(posixpath.join(workspace, "Cargo.toml"), paths)
    after = {"lib": "", "test": f"::{name}", "doc": f"::doc/{package}"}
    return package + after.get(kind, f"::{kind}/{name}")


def _unbuilt(output: str, workspace: str, paths: PathMap) -> list[TestResult]:
    """A failure for each file that does not compile, with its first error."""
    found: dict[str, TestResult] = {}
    for error in _COMPILE_ERROR.finditer(output.rpartition("error: could not compile `")[0]):
        file = paths.place(posixpath.join(workspace, error["file"]))
        failure = broken(file, RUNNER, Error(f"It does not compile: {error['message']}", error[0]))
        found.setdefault(file, replace(failure, line=int(error["line"]), is_unbuilt=True))
    return [*found.values()][:_MOST_UNBUILT_FILES]
