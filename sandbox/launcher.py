"""Runs the user's command in one copy, confined and steered to some tests."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from time import monotonic

from ..checkout.files import Checkout
from ..checkout.paths import PathMap
from ..checkout.sealed_source import results_without_sealed
from ..ecosystems.hooking import Hooks
from ..ecosystems.log import completed
from ..ecosystems.runners import RUNNERS
from ..plumbing.late_secrets import learn_from_results
from ..plumbing.sanitise import learn
from ..schemas.run import Launch
from . import processes
from .copy import ScratchCopy
from .home import PrivateHome
from .janitor import MARK
from .limits import Access, Action, Limits, Order
from .outside import OutsideWorld
from .protocol import Observation, Trial
from .settings import CannotRun, ProbeSettings
from .warm import WarmRunner

_LONGEST_LOG = 4_000_000
_UPWARDS = re.compile(r"(?<![^\s=])\.\./[\w./-]+")
_SHELL = ("/bin/sh", "-c")


class CommandLauncher:
    def __init__(
        self, settings: ProbeSettings, checkout: Checkout, folder: Path, since: float
    ) -> None:
        """All that it writes goes into `folder`. `since` is the time when the first run began."""
        _check_that_it_can_run(settings, checkout)
        self._settings, self._folder, self._root = settings, folder, checkout.root
        self._checkout = checkout
        self._original = settings.installed_from or checkout.root
        self.copy = ScratchCopy(checkout, folder, settings.snapshot)
        self._hooks = Hooks(folder, checkout.root, settings.environment)
        self._warm = WarmRunner(folder / "warm")
        self._home = PrivateHome(folder, settings.environment)
        installed = (".git", *self.copy.installed, *self.copy.left_out)
        self._limits = Limits(
            own=(str(folder),),
            checkout=str(self._original),
            installed=tuple(os.path.realpath(self._original / each) for each in installed),
            paths=settings.allowances.paths,
            servers=tuple(settings.allowances.addresses()),
            allows_all=settings.allowances.everything,
        )
        tools = [*_tool_folders(settings.environment), *self._package_folders()]
        self.outside = OutsideWorld(self._home, tools, settings.allowances.paths, since)

    @property
    def is_warm(self) -> bool:
        return self._warm.is_running

    def can_fork(self, trial: Trial) -> bool:
        """A variable such as a seed takes effect only as a process starts."""
        needs_a_start = trial.conditions.variables or trial.conditions.runs_all
        return trial.may_fork and not needs_a_start and self._warm.is_available

    def run(
        self, trial: Trial, is_called_off: Callable[[], bool], paths: PathMap | None = None
    ) -> Observation:
        """Runs a trial. `paths` lists its files, where they are not those of the checkout."""
        started, mark = monotonic(), self._hooks.end_mark
        deadline = started + trial.seconds

        def is_over() -> bool:
            return is_called_off() or monotonic() > deadline

        if self.can_fork(trial):
            self._warm_up(trial, is_over)
        self.copy.show(trial.conditions.edits)
        order = self._order(trial)
        if was_forked := self.can_fork(trial):
            status, accesses = self._warm.fork(is_over)
        else:
            with processes.start(order) as process:
                status = process.wait(until=lambda: is_over() or mark.exists())
            accesses = process.accesses()
            self._warm.learn_from(self._hooks.preloads)
        if reported := _text(mark):  # The runner has reported, so no later step was left to run.
            status = int(reported)
        self._discard_private_copies(accesses or ())
        log = _text(self._warm.log if was_forked else Path(order.log))
        log = log.replace(str(self.copy.root), str(self._root))
        seen = self._observe(trial, status, log, paths or self._checkout.paths)
        outside = None if accesses is None else self.outside.sort(accesses)
        return replace(seen, seconds=monotonic() - started, was_forked=was_forked, outside=outside)

    def close(self) -> None:
        self._warm.end()

    def _warm_up(self, trial: Trial, is_over: Callable[[], bool]) -> None:
        """Where the command's earlier steps write to the copy, each run must repeat them."""
        if not self._warm.is_running:
            self.copy.show({})
            self._warm.start(self._order(trial), is_over)
            if self.copy.was_written():
                self._warm.give_up()

    def _observe(self, trial: Trial, status: int | None, log: str, paths: PathMap) -> Observation:
        reports = self._hooks.reports(paths, self._root, self.copy.root)
        reports = [] if status is None else completed(reports, status, log, paths)
        results = [test for report in reports for test in report.tests]
        learn_from_results(results)
        learn(log)
        return Observation(
            results=results_without_sealed(results, self._checkout),
            status=status,
            was_steered=self._hooks.were_loaded,
            ran=self._hooks.ran(self.copy.root) if trial.watches else {},
        )

    def _order(self, trial: Trial) -> Order:
        conditions = trial.conditions
        folder = self.copy.root / self._settings.folder.relative_to(self._root)
        folder.mkdir(parents=True, exist_ok=True)  # An older version may lack it.
        steering = self._hooks.plan(
            self._original,
            self.copy.root,
            [] if conditions.runs_all else [*conditions.earlier, *trial.tests],
            next((each.launch for each in trial.tests if each.launch), Launch()),
            collects_all=conditions.collects_all,
            watches=trial.watches,
            subjects=trial.tests,
        )
        variables = {name: self._moved_value(name, value) for name, value in steering.items()}
        variables |= self._home.renew_temporary_folder()
        if not self._limits.allows_all:
            variables |= self._home.renew(conditions.absent_from_home)
            for runner in RUNNERS:
                variables |= runner.confine(self._folder, self._settings.environment, variables)
        variables |= {
            MARK: str(self._folder),
            "PWD": str(folder),
            "WHYRED_HOOK_END": str(self._hooks.end_mark),
            **conditions.variables,
        }
        self._hooks.given = variables
        command = self._hooks.kept_in(
            _UPWARDS.sub(self._beside, self._moved(self._settings.command))
        )
        limits = self._limits._replace(is_audited=trial.is_audited)
        return Order((*_SHELL, command), str(folder), variables, str(self._folder / "log"), limits)

    def _moved(self, text: str) -> str:
        """Returns the text with each path into the checkout turned into one into the copy."""
        original = rf"(?<![\w./-]){re.escape(str(self._original))}(?![\w.-])"
        return re.sub(original, lambda _: str(self.copy.root), text)

    def _moved_value(self, name: str, value: str) -> str:
        if name.startswith("WHYRED_HOOK_") or str(self._original) not in value:
            return value
        if name != "PATH":
            return self._moved(value)
        return os.pathsep.join(
            each if self._is_installed(each) else self._moved(each)
            for each in value.split(os.pathsep)
        )

    def _is_installed(self, path: str) -> bool:
        return any(Path(path).is_relative_to(each) for each in self._limits.installed)

    def _beside(self, found: re.Match[str]) -> str:
        """Makes a path such as `../venv` absolute, since the copy has other neighbours."""
        there = self._original / self._settings.folder.relative_to(self._root) / found[0]
        place = Path(os.path.normpath(there))
        is_outside = place.exists() and not place.is_relative_to(self._original)
        return shlex.quote(str(place)) if is_outside else found[0]

    def _package_folders(self) -> Iterator[str]:
        return (os.path.realpath(self._original / each) for each in self.copy.installed)

    def _discard_private_copies(self, accesses: Sequence[Access]) -> None:
        copies = [Path(each.target) for each in accesses if each.action is Action.COPY]
        for place in copies:
            is_outermost = not any(each in place.parents for each in copies)
            if is_outermost and place.is_relative_to(self.copy.root):
                self.copy.relink(place)


def _check_that_it_can_run(settings: ProbeSettings, checkout: Checkout) -> None:
    if not settings.folder.is_relative_to(checkout.root):
        raise CannotRun("the command runs outside the checkout, so it can't run in a copy")
    if os.name != "posix":
        raise CannotRun("they need Linux or macOS")
    if not settings.allowances.everything and (why := processes.why_unconfined()):
        raise CannotRun(
            f"they could do harm here, since {why}. If the command is safe to repeat with parts"
            " of the change undone, pass `--probe-allow all`"
        )


def _tool_folders(environment: Mapping[str, str]) -> Iterator[str]:
    """Yields the folders into which programs were installed, whyred's own among them."""
    for entry in filter(os.path.isabs, environment.get("PATH", "").split(os.pathsep)):
        if (folder := Path(entry).resolve()).name in ("bin", "shims"):
            yield str(folder.parent)
    yield from map(os.path.realpath, (sys.prefix, sys.base_prefix))


def _text(file: Path) -> str:
    """Returns the end of a file's text, or nothing if there is no such file."""
    try:
        with file.open("rb") as stream:
            stream.seek(max(file.stat().st_size - _LONGEST_LOG, 0))
            return stream.read().decode(errors="replace")
    except FileNotFoundError:
        return ""
