"""`cargo test`. `hooks/whyred_cargo.py` takes its place, and records what it prints."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.run import RED, Launch, Report, Status, TestResult
from ..reading.documents import without_lone_surrogates
from ..runner import Hooking, Runner, Target
from ..stand_in import stand_in_for
from . import cargo_output
from .binaries import selection

# It steps off the PATH, so that neither rustup nor a test can call it again.
_STAND_IN = """\
here={here}
PATH=$(printf %s ":$PATH:" | sed "s|:$here/bin:|:|g; s|^:||; s|:$||")
case " $* " in *" test "*|*" t "*)
  [ -z "$WHYRED_HOOK_REPORTS" ] ||
    exec {python} -BES -X utf8 "$here/whyred_cargo.py" {reports} "$@" ;;
esac
exec cargo "$@"
"""
_CHOOSES_PACKAGES = re.compile(r"--(?:workspace|all|package=.*|exclude=.*)")
_EXAMPLE = re.compile(r"(\S+)(?: - (\S+).*?)?(?: #\d+)?")


class _Call(Struct):
    """One `cargo test`, as the hook saw it."""

    folder: str
    words: tuple[str, ...]
    environment: dict[str, str]
    workspace: str
    output: str
    status: int


class Cargo(Runner):
    name = cargo_output.RUNNER
    steered_as = "cargo test"
    builds = r"\.rs$"

    def command(self, target: Target) -> list[str]:
        """The user's choice of packages stays where the features depend on it."""
        test, words = target.test, [*(target.launch.words or ("cargo", "test", "--"))]
        flags, harness = words[: words.index("--")], words[words.index("--") :]
        if test.is_unbuilt:
            return [*flags, "--no-run"]
        if not (built := selection(test.scope)):
            return []
        if not any("features" in each for each in flags):
            flags = [each for each in flags if not _CHOOSES_PACKAGES.fullmatch(each)]
            built = ["-p", test.scope.partition("::")[0], *built]
        return [*flags, *built, *harness, *_filters([test])]

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        if any(each[:-1] != words[:-1] for each in earlier):
            return []
        serial = bool(earlier) and not any(each.startswith("--test-threads") for each in words)
        return [*words, *(each[-1] for each in earlier), *["--test-threads=1"] * serial]

    def hook(self, hooking: Hooking) -> dict[str, str]:
        if not stand_in_for("cargo", _STAND_IN, hooking) or not hooking.is_experiment:
            return {}
        (plan := hooking.home / "cargo-plan.json").write_bytes(json.encode(self._plan(hooking)))
        # The builds outlive a run, so that dependencies are built once for each copy. cargo builds
        # the rest anew, since the copy dates each file that it changes after every earlier run.
        builds = str(hooking.home / "cargo-target")
        folders = ("WHYRED_HOOK_CARGO_TARGET", "CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")
        return dict.fromkeys(folders, builds) | {
            "WHYRED_HOOK_CARGO_PLAN": str(plan),
            "CARGO_NET_OFFLINE": "true",
            "CARGO_INSTALL_ROOT": str(hooking.home / "cargo-programs"),
            "RUSTC_WRAPPER": "",  # sccache would ask its server.
        }

    def _plan(self, hooking: Hooking) -> dict[str, object] | None:
        if not hooking.tests:
            return None
        own = [each for each in hooking.tests if each.runner == self.name]
        by_program = defaultdict[tuple[str, ...], list[TestResult]](list)
        for test in own:
            by_program[("--no-run",) if test.is_unbuilt else (*selection(test.scope),)].append(test)
        launches = (each.launch for each in own if each.launch)
        return {
            "programs": [(built, _filters(tests)) for built, tests in by_program.items()],
            "launches": [(str(hooking.root / each.folder), each.words) for each in launches],
        }

    def reports(self, hooking: Hooking, paths: PathMap) -> list[Report]:
        return [Report(f"cargo test {n}", each) for n, each in enumerate(_calls(hooking, paths), 1)]


def _filters(tests: list[TestResult]) -> list[str]:
    """The test program's arguments. rustdoc splits them at spaces, so it gets only the item."""
    if not all(each.names for each in tests):
        return []
    if selection(tests[0].scope) != ["--doc"]:
        return ["--exact", *(each.names[0] for each in tests)]
    examples = (_EXAMPLE.fullmatch(each.names[0]) for each in tests)
    return [each[2] or each[1] for each in examples if each]


def _calls(hooking: Hooking, paths: PathMap) -> Iterator[list[TestResult]]:
    for file in sorted(hooking.reports.glob("*.cargo")):
        with suppress(OSError, DecodeError):
            text = without_lone_surrogates(file.read_text("utf-8"))
            call = json.decode(text, type=_Call)
            output = call.output.replace(str(hooking.root), str(hooking.original.root))
            within = os.path.relpath(call.workspace or call.folder, hooking.root)
            launch = Launch(call.folder, call.words, call.environment)
            tests = cargo_output.read(output, "" if within == "." else within, paths)
            tests = [replace(each, launch=launch) if each.status in RED else each for each in tests]
            # A file that had not built may have no test whose result would show that it now does.
            tests += (
                replace(each, status=Status.PASSED, errors=(), is_unbuilt=False, launch=None)
                for each in hooking.tests
                if each.is_unbuilt and each.runner == Cargo.name and not call.status
            )
            if tests:
                yield tests
