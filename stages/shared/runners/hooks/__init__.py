"""Gets into the test runner under any command, by the environment alone.

The other files here run inside the project's interpreters. They write reports into a folder, and
run only the tests of a plan where there is one.
"""

import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json
from msgspec.structs import replace

from .....schemas.run import RED, Launch, Report, TestResult
from ...checkout.paths import PathMap
from ...formats import pytest_events, registry
from ...formats.refusal import Malformed
from ...text.sanitise import is_plain, redact
from .. import RUNNERS
from ..runner import Hooking, write_program
from .ending import Ending

_ADDS_TO = {
    "python": 'export PYTHONPATH="$here${PYTHONPATH:+:$PYTHONPATH}"',
    "node": 'export NODE_OPTIONS="$NODE_OPTIONS --require \\"$here/preload.cjs\\""',
}
# A recipe may reset those variables. A stand-in on the PATH sets them again. A version manager
# may hand the call back to the stand-in, which then steps off the PATH.
_STAND_IN = """#!/bin/sh
here={here}
if [ "$WHYRED_HOOK_PID" = $$ ]; then
  PATH=$(printf %s ":$PATH:" | sed "s|:$here/bin:|:|g; s|^:||; s|:$||"); exec {name} "$@"
fi
export WHYRED_HOOK_PID=$$
{line}
exec {real} "$@"
"""
_STAND_INS = {
    **dict.fromkeys(
        ("python", "python3", "pytest", "coverage", "uv"),
        f'case "$PYTHONPATH" in *"$here"*) ;; *) {_ADDS_TO["python"]} ;; esac',
    ),
    **{
        name: f'[ "$1" = run ] && export WHYRED_HOOK_WRAPPER={name}'
        for name in ("poetry", "pdm", "pipenv")
    },
    "node": f'case "$NODE_OPTIONS" in *"$here"*) ;; *) {_ADDS_TO["node"]} ;; esac',
}
# In a copy, a recipe's install step would point the real environment at that copy.
_NO_INSTALLS = {
    "PIP_DRY_RUN": "1",
    "UV_NO_SYNC": "1",
    "npm_config_dry_run": "true",
    "npm_config_verify_deps_before_run": "false",
    "pnpm_config_verify_deps_before_run": "false",
}
_NO_UV_INSTALL = """
case "$WHYRED_HOOK_COPY:$1 $2" in
  :*) ;; *:sync\\ *|*:venv\\ *|*:pip\\ install|*:pip\\ sync|*:pip\\ uninstall) exit 0 ;;
esac"""
_NOISE = re.compile(  # What shells, wrappers and we ourselves set.
    r"(?i:p?npm_)|WHYRED_|MAKE|MFLAGS|UV|PIP_|PYTEST_|PYENV_|COV|VIRTUAL_ENV|COREPACK_|YARN_|NX_"
    r"|(?:_|PATH|SHLVL|(?:OLD)?PWD|INIT_CWD|GOBIN|NODE|NODE_PATH|COLOR|EDITOR|TMPDIR|LC_CTYPE"
    r"|PYTHON(?:HASHSEED|PYCACHEPREFIX|DONTWRITEBYTECODE))$"
)
HASH_SEED = "PYTHONHASHSEED"
STEERED = ", ".join(each.steered_as for each in RUNNERS if each.steered_as)


class Hooks:
    def __init__(self, folder: Path, root: Path, environment: Mapping[str, str]) -> None:
        self._folder = folder
        self._here = Path(
            shutil.copytree(
                Path(__file__).parent,
                folder / "hooks",
                ignore=shutil.ignore_patterns("__pycache__"),
            )
        )
        self._reports = folder / "reports"
        self._reports.mkdir()
        self.end_mark = self._reports / "end"
        self._ending = Ending()
        self._outer = {k: v for k, v in environment.items() if not k.startswith("WHYRED_HOOK_")}
        self._hooking = Hooking(self._here, self._reports, self._outer, root)
        (self._here / "bin").mkdir()
        for name, line in _STAND_INS.items() if os.name == "posix" else ():
            if real := shutil.which(name, path=environment.get("PATH")):
                script = _STAND_IN.format(
                    here=shlex.quote(str(self._here)),
                    name=name,
                    line=line + _NO_UV_INSTALL * (name == "uv"),
                    real=shlex.quote(str(Path(real).absolute())),
                )
                write_program(self._here / "bin" / name, script)

    def environment(self) -> dict[str, str]:
        """For a run that is as usual, but for its report."""
        outer, preload = self._outer, (self._here / "preload.cjs").as_posix()
        own = (each.hook(self._hooking) for each in RUNNERS)
        return (
            outer
            | {name: value for each in own for name, value in each.items()}
            | {
                "PATH": os.pathsep.join(filter(None, [str(self._here / "bin"), outer.get("PATH")])),
                "PYTHONPATH": os.pathsep.join(
                    filter(None, [str(self._here), outer.get("PYTHONPATH")])
                ),
                "NODE_OPTIONS": f'{outer.get("NODE_OPTIONS", "")} --require "{preload}"'.strip(),
                "WHYRED_HOOK_REPORTS": str(self._reports),
            }
        )

    def kept_in(self, command: str) -> str:
        """A shell command, with the hooks in front of each import path that it sets itself."""
        here = shlex.quote(f"{self._here}{os.pathsep}")
        return re.sub(r"(?:^|(?<=[\s;&(]))PYTHONPATH=", lambda found: found[0] + here, command)

    def plan(
        self,
        checkout: Path,
        copy: Path,
        tests: Sequence[TestResult],
        launch: Launch,
        *,
        collects_all: bool,
        watches: bool,
        subjects: Sequence[TestResult] | None = None,
    ) -> dict[str, str]:
        """The environment that runs these tests, in this order, in a copy. No tests means all.

        The subjects are the tests in question, and by default all that are given. Where the
        variable `WHYRED_HOOK_END` names `end_mark`, the runner that reports the last of them
        writes its exit status there, and then waits to be killed.
        """
        self._ending.remember()
        shutil.rmtree(self._reports)
        self._reports.mkdir()
        self._hooking = self._hooking._replace(root=copy, tests=tests, is_experiment=True)
        listed = [
            {"file": t.file and str(copy / t.file), "names": t.names, "scope": t.scope}
            for t in tests
        ]
        files = [] if collects_all else list(dict.fromkeys(each["file"] for each in listed))
        plan = self._folder / "plan.json"
        awaited = self._ending.awaited(tests if subjects is None else subjects, copy, self._reports)
        steering = {"tests": listed, "files": files, "seeds": launch.seeds, "watches": watches}
        plan.write_bytes(json.encode(steering | {"awaited": awaited}))
        return (
            self.environment()
            | _NO_INSTALLS
            | {
                "WHYRED_HOOK_PLAN": str(plan),
                "WHYRED_HOOK_CHECKOUT": str(checkout),
                "WHYRED_HOOK_COPY": str(copy),
                "PYTHONPYCACHEPREFIX": str(self._folder / "bytecode"),
                "PYTHONDONTWRITEBYTECODE": "",
            }
        )

    @property
    def were_loaded(self) -> bool:
        return any(self._reports.iterdir())

    def ran(self, copy: Path) -> dict[str, list[str]]:
        """The files that a watched run loaded and, where its runner can tell, their functions."""
        found: dict[str, list[str]] = {}
        for file in self._reports.glob("*.ran"):
            with suppress(DecodeError):
                found |= json.decode(file.read_bytes(), type=dict[str, list[str]])
        inside = (path for path in found if path.startswith(f"{copy}/"))
        return {path.removeprefix(f"{copy}/"): found[path] for path in inside}

    def _own(self, variables: Mapping[str, str]) -> dict[str, str]:
        """Those that the command itself set, without our hooks and any that may be a secret."""
        ours = re.compile(rf'(?:--require ")?{re.escape(str(self._here))}[^":]*["\s:]*')
        plain = {
            name: ours.sub("", value).strip()
            for name, value in variables.items()
            if not _NOISE.match(name) and not ours.fullmatch(value)
        }
        own = {name: value for name, value in plain.items() if value != self._outer.get(name, "")}
        return {name: value for name, value in own.items() if is_plain(f"{name}={value}")}

    def reports(self, paths: PathMap, checkout: Path, copy: Path | None = None) -> list[Report]:
        """What the runners wrote, as if they had run in the checkout."""
        found: list[Report] = []

        def moved(text: str) -> str:
            return text.replace(str(copy), str(checkout)) if copy else text

        def text_of(file: Path) -> str:
            return moved(file.read_text(encoding="utf-8", errors="replace"))

        for note in sorted(self._reports.glob("*.launch")):
            launch = json.decode(text_of(note), type=Launch)
            prefix, launch = launch.prefix, self._fit_to_show(launch, checkout)
            name = f"run {len(found) + 1}"
            try:
                if (events := note.with_suffix(".pytest")).exists():
                    report = pytest_events.read(name, text_of(events), paths)
                else:
                    report = Report(name, registry.read(text_of(note.with_suffix(".json")), paths))
            except (OSError, Malformed):
                continue
            tests = [replace(t, launch=launch) if t.status in RED else t for t in report.tests]
            found.append(replace(report, tests=tests, prefix=prefix))

        def shown(test: TestResult) -> TestResult:
            if not (test.launch and Path(test.launch.folder).is_absolute()):
                return test
            launch = json.decode(moved(json.encode(test.launch).decode()), type=Launch)
            return replace(test, launch=self._fit_to_show(launch, checkout))

        own = (each for runner in RUNNERS for each in runner.reports(self._hooking, paths))
        return found + [replace(each, tests=[*map(shown, each.tests)]) for each in own]

    def _fit_to_show(self, launch: Launch, checkout: Path) -> Launch:
        folder = Path(launch.folder).resolve()
        within = folder.relative_to(checkout).parts if folder.is_relative_to(checkout) else ()
        words, variables = tuple(map(redact, launch.words)), self._own(launch.environment)
        return replace(
            launch, folder="/".join(within), words=words, environment=variables, prefix=""
        )
