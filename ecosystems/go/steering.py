"""Puts `hooks/whyred_go.py` in the place of `go test`, and reads what it recorded."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import RED, Launch, Report, Status, TestResult
from ..reading.documents import Document, without_lone_surrogates
from ..reading.refusal import Malformed
from ..reading.results import as_attempts
from ..runner import Hooking
from ..stand_in import stand_in_for
from . import events as go_test
from .command import flags_for, pattern
from .results import RUNNER

# It steps off the PATH, so that neither a version manager nor a test can call it again.
_STAND_IN = """\
here={here}
PATH=$(printf %s ":$PATH:" | sed "s|:$here/bin:|:|g; s|^:||; s|:$||")
case "$1 $2 $3" in
  "test "*|-C*" test"*) exec {python} -BES -X utf8 "$here/whyred_go.py" {reports} "$@" ;;
esac
exec go "$@"
"""
_SHUFFLE = "-shuffle="


class _Call(Struct):
    """One `go test`, as the hook saw it."""

    folder: str
    flags: list[str]
    environment: dict[str, str]
    seeds: dict[str, str]  # with which each package was shuffled

    def launch(self, package: str) -> Launch:
        seed = self.seeds.get(package)
        flags = [_SHUFFLE + seed if seed and e.startswith(_SHUFFLE) else e for e in self.flags]
        words = ("go", "test", *flags)
        return Launch(self.folder, words, self.environment, has_fixed_order=not seed)


def install(hooking: Hooking) -> dict[str, str]:
    if not stand_in_for("go", _STAND_IN, hooking) or not hooking.is_experiment:
        return {}
    plan = hooking.home / "go-plan.json"
    plan.write_bytes(json.encode(dict(_selections(hooking)) if hooking.tests else None))
    # A recipe's `go install` must not replace the user's programs with the copy's.
    variables = {"WHYRED_HOOK_GO_PLAN": str(plan), "GOBIN": str(hooking.home / "go-bin")}
    if hooking.disturbance.detects_races:  # Else each run would build the standard library anew.
        variables["GOCACHE"] = str(hooking.home / "go-race-cache")
    return variables


def _selections(hooking: Hooking) -> Iterator[tuple[str, list[str]]]:
    """Each package of the chosen tests, with the flags that select them in their order."""
    by_package: defaultdict[str, list[TestResult]] = defaultdict(list)
    for test in (each for each in hooking.tests if each.runner == RUNNER):
        by_package[test.scope].append(test)
    for package, tests in by_package.items():
        names = ["".join(each.names) for each in tests]
        # `go vet` takes time, and can fail only a package as a whole.
        chosen = [f"-run={pattern(names)}", "-vet=off"] if all(names) else []
        words = (word for each in tests if each.launch for word in each.launch.words)
        shuffled = [word for word in words if word.startswith(_SHUFFLE)][-1:]
        yield package, [*chosen, *shuffled, *flags_for(hooking.disturbance)]


def reports(hooking: Hooking, paths: PathMap) -> list[Report]:
    """Calls with the same flags are one report, in which a later result is a rerun."""
    alike: defaultdict[tuple[str, ...], list[TestResult]] = defaultdict(list)
    for note in sorted(hooking.reports.glob("*.go-call")):
        with suppress(OSError, DecodeError, Malformed):
            call = json.decode(without_lone_surrogates(note.read_text("utf-8")), type=_Call)
            tests = _results(note.with_suffix(".go-events"), hooking, paths)
            alike[call.folder, *call.flags] += (
                # One call has no retries: under `-count`, any failure fails it.
                replace(t, status=Status.FAILED, launch=call.launch(t.scope))
                if t.status in RED
                else t
                for t in tests
            )
    ran = filter(None, alike.values())
    return [Report(f"go test {n}", as_attempts(tests)) for n, tests in enumerate(ran, 1)]


def _results(events: Path, hooking: Hooking, paths: PathMap) -> list[TestResult]:
    def source(path: str) -> str | None:
        file = hooking.root / path
        return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else None

    text = events.read_text(encoding="utf-8", errors="replace")
    results = go_test.read(text, paths, source) if go_test.claims(Document(text)) else []
    unbuilt = [test for test in hooking.tests if test.is_unbuilt]
    sound = go_test.sound_packages(text) if unbuilt else ()
    # A package that had not built may have no test whose result would show that it now does.
    return results + [
        replace(test, status=Status.PASSED, errors=(), is_unbuilt=False, launch=None)
        for test in unbuilt
        if test.scope in sound
    ]
