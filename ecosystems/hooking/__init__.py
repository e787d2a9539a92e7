"""Gets into the test runner under any command, by the environment alone.

The hooks lie in the `hooks` folders, and run inside the project's interpreters. They write reports
into a folder, and run only the tests of a plan where there is one.
"""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json
from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.paths import PathMap
from ...plumbing.sanitise import redact
from ...plumbing.secrets import REDACTED
from ...schemas.coverage import Covered
from ...schemas.disturbance import Disturbance, Record
from ...schemas.run import RED, Launch, Report, Status, TestResult
from .. import report_formats
from ..formats import junit
from ..hooks.whyred_environment import without_coerced_locale
from ..python import pytest_events, unittest_events
from ..reading.documents import without_lone_surrogates
from ..reading.refusal import Malformed
from ..reading.results import unexplained
from ..runner import Hooking
from ..runners import RUNNERS, UNKNOWN
from ..stand_in import write_stand_in
from . import coverage
from .ending import Ending

_ECOSYSTEMS = Path(__file__).parents[1]
_NODE_HOOKS = _ECOSYSTEMS / "javascript" / "hooks"
# A recipe may reset the variables that load the hooks. A stand-in on the PATH sets them again. A
# version manager may hand the call back to the stand-in, which then steps off the PATH.
_STAND_IN = """\
if [ "$WHYRED_HOOK_PID" = $$ ]; then
  PATH=$(printf %s ":$PATH:" | sed "s|:$whyred_here/bin:|:|g; s|^:||; s|:$||"); exec {name} "$@"
fi
export WHYRED_HOOK_PID=$$
{line}
exec {real} "$@"
"""
_FOR_PYTHON = """\
case "$PYTHONPATH" in
  *"$whyred_here"*) ;; *) export PYTHONPATH="$whyred_here${PYTHONPATH:+:$PYTHONPATH}" ;;
esac"""
# Under its permission model, Node would fail on a file that it may not read.
_FOR_NODE = r"""whyred_preload="--require \"$whyred_scripts/preload.cjs\""
case "$NODE_OPTIONS" in *"$whyred_preload"*)
  whyred_before=${NODE_OPTIONS%%"$whyred_preload"*}
  NODE_OPTIONS=${whyred_before% }${NODE_OPTIONS#*"$whyred_preload"}
esac
case " $NODE_OPTIONS $* " in
  *" --permission "*|*" --experimental-permission "*) ;;
  *) export NODE_OPTIONS="${NODE_OPTIONS:+$NODE_OPTIONS }$whyred_preload" ;;
esac"""
_STAND_INS = {
    **dict.fromkeys(("python", "python3", "pytest", "coverage", "uv"), _FOR_PYTHON),
    **{
        name: f'[ "$1" = run ] && export WHYRED_HOOK_WRAPPER={name}'
        for name in ("poetry", "pdm", "pipenv")
    },
    "node": _FOR_NODE,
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
    r"|TURBO_|LERNA_|TOX_|NOX_|HATCH_|_OLD_VIRTUAL_|_?CONDA_|_CE_|PIXI_|NVM_|ASDF_|MISE_"
    r"|DIRENV_|BASH_|__|(?:PS[0-4]|PROMPT(?:_COMMAND)?|(?:SHELL|BASH)OPTS|TERM|COLUMNS|LINES)$"
    r"|(?:(?:POETRY|PIPENV)_ACTIVE|PDM_PROJECT_ROOT|PDM_RUN_CWD)$"
    r"|(?:_|PATH|SHLVL|(?:OLD)?PWD|INIT_CWD|GOBIN|NODE|NODE_PATH|COLOR|EDITOR|TMPDIR|LC_CTYPE"
    r"|PYTHON(?:HASHSEED|PYCACHEPREFIX|UNBUFFERED|DONTWRITEBYTECODE))$"
)
_SET_ON_WINDOWS = re.compile(r"(?i)=|(?:HOME|NODE_EXE|PATHEXT|DP0|_PROG)$")  # by cmd and npm
_PLANNED = ("id", "names", "scope", "runner", "venv", "position")  # what hooks learn of a test
_LOGS = {".pytest": pytest_events.read, ".unittest": unittest_events.read}
_NO_REPORTS = ("", ".pending", ".reported", coverage.SUFFIX)
_LONGEST_VALUE = 500
_LOST = "A test runner failed, or was killed, without a report that says why."
STEERED = ", ".join(each.steered_as for each in RUNNERS if each.steered_as)


class Hooks:
    def __init__(self, folder: Path, root: Path, environment: Mapping[str, str]) -> None:
        self._folder = folder
        self._here = _gather_hooks(folder / "hooks")
        self._reports = folder / "reports"
        self._reports.mkdir()
        self.end_mark = self._reports / "end"
        self.preloads = self._reports / "preloads"  # A hook that can fork lists them there.
        self.given: Mapping[str, str] = {}  # the variables with which an experiment was started
        self._ending = Ending()
        environment = without_coerced_locale(environment)
        self._outer = {k: v for k, v in environment.items() if not k.startswith("WHYRED_HOOK_")}
        self._hooking = Hooking(
            self._here, self._reports, self._outer, Checkout(root), root, junit.read
        )
        (self._here / "bin").mkdir()

    def environment(self) -> dict[str, str]:
        """For a run that is as usual, but for its report."""
        # A daemon that outlives us still starts Node with this file, so it must stay in place.
        scripts = (self._here if self._hooking.is_experiment else _NODE_HOOKS).as_posix()
        outer, here, preload = self._outer, str(self._here), f'--require "{scripts}/preload.cjs"'
        self._write_stand_ins(scripts)
        own = (each.hook(self._hooking) for each in RUNNERS)
        entry = rf"{re.escape(here)}(?:[\\/]bin)?(?:{os.pathsep}|$)"
        additions = {  # A pattern for what we add to each variable, and what stood in its place.
            "PATH": (entry, ""),
            "PYTHONPATH": (entry, ""),
            "NODE_OPTIONS": (f" ?{re.escape(preload)}", ""),
            "JAVA_HOME": (f"^{re.escape(here)}.*", outer.get("JAVA_HOME", "")),
        }
        return (
            outer
            | {name: value for each in own for name, value in each.items()}
            | {
                "PATH": os.pathsep.join([str(self._here / "bin"), outer.get("PATH", os.defpath)]),
                "PYTHONPATH": os.pathsep.join(filter(None, [here, outer.get("PYTHONPATH")])),
                "NODE_OPTIONS": " ".join(filter(None, [outer.get("NODE_OPTIONS"), preload])),
                "WHYRED_HOOK_REPORTS": str(self._reports),
                "WHYRED_HOOK_ADDITIONS": json.encode(additions).decode(),
            }
        )

    def _write_stand_ins(self, scripts: str) -> None:
        places = f"whyred_here={shlex.quote(str(self._here))} whyred_scripts={shlex.quote(scripts)}"
        for name, line in _STAND_INS.items() if os.name == "posix" else ():
            if real := shutil.which(name, path=self._outer.get("PATH")):
                script = _STAND_IN.format(
                    name=name,
                    line=line + _NO_UV_INSTALL if name == "uv" else line,
                    real=shlex.quote(str(Path(real).absolute())),
                )
                write_stand_in(self._here / "bin" / name, f"{places}\n{script}", self._outer)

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
        disturbance: Disturbance | None = None,
        covers: Sequence[str] = (),
    ) -> dict[str, str]:
        """The environment that runs these tests, in this order, in a copy. No tests means all.

        The subjects are the tests in question, and by default all that are given. Where the
        variable `WHYRED_HOOK_END` names `end_mark`, the runner that reports the last of them
        writes its exit status there, and then waits to be killed. `covers` names the files
        of which the hooks record the lines that each test runs.
        """
        self._ending.remember()
        shutil.rmtree(self._reports)
        self._reports.mkdir()
        disturbance = disturbance or Disturbance()
        self._hooking = self._hooking._replace(
            root=copy, tests=tests, is_experiment=True, disturbance=disturbance
        )
        listed = [
            {"file": t.file and str(copy / t.file)} | {name: getattr(t, name) for name in _PLANNED}
            for t in tests
        ]
        files = [] if collects_all else list(dict.fromkeys(each["file"] for each in listed))
        plan = self._folder / "plan.json"
        awaited = self._ending.awaited(tests if subjects is None else subjects, copy, self._reports)
        steering = {"tests": listed, "files": files, "seeds": launch.seeds, "watches": watches}
        disturbance = disturbance or Disturbance()
        covered = [str(copy / each) for each in covers]
        wanted = {"files": covered, "root": str(copy), "folder": str(self._reports)}
        more = {
            "awaited": awaited,
            "disturbance": disturbance,
            "coverage": wanted if covers else None,
        }
        disturbing = "" if disturbance == Disturbance() else json.encode(disturbance).decode()
        plan.write_bytes(json.encode(steering | more))
        return (
            self.environment()
            | _NO_INSTALLS
            | {
                "WHYRED_HOOK_PLAN": str(plan),
                "WHYRED_HOOK_DISTURBANCE": disturbing,
                "WHYRED_HOOK_COVERS": "1" if covers else "",
                "WHYRED_HOOK_CHECKOUT": str(checkout),
                "WHYRED_HOOK_COPY": str(copy),
                "PYTHONPYCACHEPREFIX": str(self._folder / "bytecode"),
                "PYTHONDONTWRITEBYTECODE": "",
            }
        )

    @property
    def were_loaded(self) -> bool:
        return any(each.suffix not in _NO_REPORTS for each in self._reports.iterdir())

    def ran(self, copy: Path, in_copy: Callable[[str], str] = str) -> dict[str, list[str]]:
        """The files that a watched run loaded and, where its runner can tell, their functions."""
        found: dict[str, list[str]] = {}
        for file in self._reports.glob("*.ran"):
            with suppress(DecodeError):
                found |= json.decode(file.read_bytes(), type=dict[str, list[str]])
        found = {in_copy(path): functions for path, functions in found.items()}
        inside = (path for path in found if path.startswith(f"{copy}/"))
        return {path.removeprefix(f"{copy}/"): found[path] for path in inside}

    def coverage(self, copy: Path) -> list[Covered]:
        return [*coverage.read(self._reports, copy)]

    def record(self, copy: Path, in_copy: Callable[[str], str] = str) -> Record:
        """What the processes of a run recorded, with the sites that lie in the copy."""
        records: list[Record] = []
        for file in sorted(self._reports.glob("*.sites")):
            with suppress(DecodeError):
                records.append(json.decode(file.read_bytes(), type=Record))
        sites = (replace(site, path=in_copy(site.path)) for e in records for site in e.sites)
        inside = (each for each in sites if each.path.startswith(f"{copy}/"))
        return Record(
            tuple(replace(each, path=each.path.removeprefix(f"{copy}/")) for each in inside),
            tuple(dict.fromkeys(use for each in records for use in each.uses)),
            next((each.seed for each in records if each.seed is not None), None),
            {test: used for each in records for test, used in each.resources.items()},
        )

    def disturbing(self, disturbance: Disturbance) -> dict[str, str]:
        """The environment for a run in the checkout itself, under a disturbance."""
        self._hooking = self._hooking._replace(disturbance=disturbance)
        variables = self.environment() | {
            "WHYRED_HOOK_DISTURBANCE": json.encode(disturbance).decode(),
            "WHYRED_HOOK_ROOT": str(self._hooking.root),
        }
        return variables | ({"TZ": disturbance.zone} if disturbance.zone else {})

    def _own(self, variables: Mapping[str, str]) -> dict[str, str]:
        """The variables that the command itself set, without our hooks and with no secret."""
        if sys.platform == "win32":  # Names have no case there, and Python gives ours in capitals.
            variables = {k.upper(): v for k, v in variables.items() if not _SET_ON_WINDOWS.match(k)}
        spellings = (str(self._here), self._here.as_posix(), _NODE_HOOKS.as_posix())
        homes, end = "|".join(map(re.escape, spellings)), os.pathsep
        ours = re.compile(rf'(?:--require ")?(?:{homes})[^"{end}]*["\s{end}]*')
        plain = {
            name: ours.sub("", value).strip()
            for name, value in variables.items()
            if not (_NOISE.match(name) or ours.fullmatch(value) or value == self.given.get(name))
        }
        return {
            name: value if _is_fit_to_show(name, value) else REDACTED
            for name, value in plain.items()
            # Bytes that are no UTF-8 can be neither compared nor printed.
            if value != self._outer.get(name, "").strip() and "\ufffd" not in name + value
        }

    def reports(self, paths: PathMap, checkout: Path, copy: Path | None = None) -> list[Report]:
        """What the runners wrote, as if they had run in the checkout."""
        found: list[Report] = []

        def moved(text: str) -> str:
            return text.replace(str(copy), str(checkout)) if copy else text

        def text_of(file: Path) -> str:
            return moved(without_lone_surrogates(file.read_text("utf-8", errors="replace")))

        unexplained_launches = {each.stem for each in self._reports.glob("*.pending")}
        for note in sorted(self._reports.glob("*.launch")):
            name = f"run {len(found) + 1}"
            try:
                launch = json.decode(text_of(note), type=Launch)
                if log := next(filter(Path.exists, map(note.with_suffix, _LOGS)), None):
                    report = _LOGS[log.suffix](name, text_of(log), paths)
                else:
                    report = Report(
                        name, report_formats.read(text_of(note.with_suffix(".json")), paths)
                    )
            except (OSError, DecodeError, Malformed):
                continue
            if _has_failure(report):
                unexplained_launches.discard(note.stem)
            prefix, launch = launch.prefix, self._fit_to_show(launch, checkout)
            tests = [replace(t, launch=launch) if t.status in RED else t for t in report.tests]
            tests = [replace(t, venv=launch.venv) for t in tests] if launch.venv else tests
            found.append(replace(report, tests=tests, prefix=prefix))

        def shown(test: TestResult) -> TestResult:
            if not (test.launch and Path(test.launch.folder).is_absolute()):
                return test
            launch = json.decode(moved(json.encode(test.launch).decode()), type=Launch)
            return replace(test, launch=self._fit_to_show(launch, checkout))

        own = (each for runner in RUNNERS for each in runner.reports(self._hooking, paths))
        found += [replace(each, tests=[*map(shown, each.tests)]) for each in own]
        # Where no report has a failure, the exit status tells. Else theirs would seem to be all.
        if unexplained_launches and not copy and any(map(_has_failure, found)):
            found.append(Report("the exit status", [unexplained(UNKNOWN.name, _LOST)]))
        return found

    def _fit_to_show(self, launch: Launch, checkout: Path) -> Launch:
        folder = Path(launch.folder).resolve()
        within = folder.relative_to(checkout).parts if folder.is_relative_to(checkout) else ()
        words, variables = tuple(map(redact, launch.words)), self._own(launch.environment)
        return replace(
            launch,
            folder="/".join(within),
            words=words,
            environment=variables,
            prefix=launch.prefix if launch.venv else "",  # Experiments need to find that one.
            whole=tuple(map(redact, launch.whole)),
        )


def _gather_hooks(home: Path) -> Path:
    """Copy the hooks of all ecosystems into one new folder, where they find each other by name."""
    home.mkdir()
    for file in (*_ECOSYSTEMS.glob("hooks/*.*"), *_ECOSYSTEMS.glob("*/hooks/*.*")):
        if file.name != "__init__.py":
            shutil.copy2(file, home)
    return home


def _has_failure(report: Report) -> bool:
    return any(test.status is Status.FAILED for test in report.tests)


def _is_fit_to_show(name: str, value: str) -> bool:
    line = f"{name}={value}"
    return len(line) < _LONGEST_VALUE and line.isprintable() and redact(line) == line
