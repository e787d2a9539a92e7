"""Runs the user's command in one copy, confined and steered to some tests."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace as replace_fields

from ..checkout.files import Checkout
from ..checkout.paths import PathMap
from ..checkout.sealed_source import results_without_sealed
from ..ecosystems.checks.confinement import private_stores
from ..ecosystems.command.programs import STEP_RUNNER
from ..ecosystems.fresh_venvs import FreshVenvs
from ..ecosystems.hooking import Hooks
from ..ecosystems.log import completed
from ..ecosystems.reading.printed import error_in, tail
from ..ecosystems.reading.results import broken
from ..ecosystems.runners import RUNNERS, UNKNOWN
from ..ecosystems.venvs import Venvs
from ..plumbing.late_secrets import learn_from_results
from ..plumbing.sanitise import learn
from ..schemas.run import Error, Launch
from . import processes
from .content import Content
from .copy import ScratchCopy
from .home import PrivateHome
from .janitor import MARK
from .limits import Access, Action, Limits, Order, is_within
from .outside import OutsideWorld
from .overlays import PackageLinks
from .protocol import Observation, Trial
from .relocation import Relocation
from .settings import CannotRun, ProbeSettings
from .warm import WarmRunner

FETCHED = "packages"  # the folder, beside each launcher's own, with other versions of packages

_LONGEST_LOG = 4_000_000
_SHELL = ("/bin/sh", "-c")


class _Built(NamedTuple):
    status: int | None
    accesses: Sequence[Access] = ()
    log: str = ""


class CommandLauncher:
    def __init__(
        self,
        settings: ProbeSettings,
        checkout: Checkout,
        folder: Path,
        since: float,
        failed_steps: dict[str, str] | None = None,
    ) -> None:
        """All that it writes goes into `folder`. `since` is the time when the first run began.

        `failed_steps` holds the step at which each command fails, and is shared by all copies.
        """
        _check_that_it_can_run(settings, checkout)
        self._settings, self._folder, self._root = settings, folder, checkout.root
        self._checkout = checkout
        self._failed_steps = {} if failed_steps is None else failed_steps
        self._original = settings.installed_from or checkout.root
        self.copy = ScratchCopy(checkout, folder, settings.snapshot)
        self._hooks = Hooks(folder, checkout.root, settings.environment)
        self._venvs = Venvs(
            checkout, self._original, self.copy.root, folder / "builds", settings.prefixes
        )
        self._links = PackageLinks(self.copy.root, folder / "aside")
        self._warm = WarmRunner(folder / "warm")
        self._outputs: dict[object, Mapping[str, Content | None]] = {}  # of each built version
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
        within = settings.folder.relative_to(self._root)
        self._relocation = Relocation(
            self._original, self.copy.root, within, self._limits.installed
        )
        tools = [*_tool_folders(settings.environment), *self._package_folders()]
        self.outside = OutsideWorld(
            self._home,
            tools,
            settings.allowances.paths,
            since,
            self._holds_change,
            is_exact=bool(settings.snapshot),
            is_installers_own=FreshVenvs(checkout).is_installers_own,
        )

    @property
    def is_warm(self) -> bool:
        return self._warm.is_running

    def can_fork(self, trial: Trial) -> bool:
        """A variable such as a seed takes effect only as a process starts."""
        conditions = trial.conditions
        needs_a_start = conditions.variables or conditions.runs_all or self._setup_of(trial)
        is_plain = not (needs_a_start or conditions.packages)
        return trial.may_fork and is_plain and self._warm.is_available

    def run(
        self, trial: Trial, is_called_off: Callable[[], bool], paths: PathMap | None = None
    ) -> Observation:
        """Runs a trial. `paths` lists its files, where they are not those of the checkout."""
        try:
            return self._run(trial, is_called_off, paths)
        finally:
            self._links.restore()

    def close(self) -> None:
        self._warm.end()

    def _run(
        self, trial: Trial, is_called_off: Callable[[], bool], paths: PathMap | None
    ) -> Observation:
        started, mark = monotonic(), self._hooks.end_mark
        deadline = started + trial.seconds

        def is_over() -> bool:
            return is_called_off() or monotonic() > deadline

        if self.can_fork(trial):
            self._warm_up(trial, is_over)
        built = self._build(trial, is_over)
        if built.status != 0:
            self._discard_private_copies(built.accesses)
            return self._unbuilt(built, monotonic() - started)
        order = self._order(trial, trial.conditions.command or self._settings.command)
        if was_forked := self.can_fork(trial):
            status, accesses = self._warm.fork(is_over)
        else:
            status, accesses = self._run_whole(trial, order, lambda: is_over() or mark.exists())
        if reported := _text(mark):  # The runner has reported, so no later step was left to run.
            status = int(reported)
        accesses = None if accesses is None else [*built.accesses, *accesses]
        self._discard_private_copies(accesses or ())
        log = _text(self._warm.log if was_forked else Path(order.log))
        log = log.replace(str(self.copy.root), str(self._root))
        seen = self._observe(trial, status, log, paths or self._checkout.paths)
        outside = None if accesses is None else self.outside.sort(accesses)
        stale = [*self._venvs.stale_builds(trial.conditions.edits), *_bypasses(trial, accesses)]
        if outside and stale:
            outside = outside._replace(inputs=(*outside.inputs, *stale))
        return replace(seen, seconds=monotonic() - started, was_forked=was_forked, outside=outside)

    def _holds_change(self, path: str) -> bool | None:
        is_fetched = is_within(path, [str(self._folder.with_name(FETCHED))])
        return False if is_fetched else self._venvs.holds_change(path)

    def _show(self, edits: Mapping[str, Content | None], trial: Trial) -> None:
        self.copy.show(edits)
        for each in trial.conditions.packages:
            self._links.show(each.links)

    def _run_whole(
        self, trial: Trial, order: Order, until: Callable[[], bool]
    ) -> tuple[int | None, list[Access] | None]:
        """Where no hook ends it, the command ends at the step that failed with nothing undone."""
        command = order.words[-1].replace(str(self._folder), "")  # as it is in every copy
        if trial.conditions.runs_all:
            last = self._failed_steps.get(command, "")
            order = order._replace(step_runners=STEP_RUNNER, last_step=last)
        with processes.start(order) as process:
            status = process.wait(until)
        accesses = process.accesses()
        for each in accesses or ():
            if each.action is Action.FAIL and status and not trial.conditions.edits:
                self._failed_steps[command] = each.target
        self._warm.learn_from(self._hooks.preloads)
        return status, accesses

    def _setup_of(self, trial: Trial) -> str:
        return self._settings.setup if trial.conditions.setup is None else trial.conditions.setup

    def _build(self, trial: Trial, is_over: Callable[[], bool]) -> _Built:
        """Shows the trial's version in the copy, with whatever its setup command makes of it."""
        edits, setup = trial.conditions.edits, self._setup_of(trial)
        version = setup, frozenset(edits.items()), repr(trial.conditions.packages)
        if not setup or (version in self._outputs and not trial.is_audited):
            self._show({**edits, **self._outputs.get(version, {})}, trial)
            return _Built(0)
        self._show(edits, trial)
        order = self._order(trial, setup)
        with processes.start(order) as process:
            status = process.wait(until=is_over)
        accesses, written = process.accesses() or [], self.copy.written()
        # What it wrote among the installed packages can't be put back, so it must run each time.
        if status == 0 and written and not any(self._private_copies(accesses)):
            self._outputs[version] = written
        return _Built(status, accesses, _text(Path(order.log)))

    def _unbuilt(self, built: _Built, seconds: float) -> Observation:
        learn(log := built.log.replace(str(self.copy.root), str(self._root)))
        error = error_in(log) or Error(tail(log))
        failed = replace_fields(broken("", UNKNOWN.name, error), is_unbuilt=True)
        results = results_without_sealed([failed], self._checkout)
        return Observation(
            results, built.status, seconds, outside=self.outside.sort(built.accesses)
        )

    def _warm_up(self, trial: Trial, is_over: Callable[[], bool]) -> None:
        """Where the command's earlier steps write to the copy, each run must repeat them."""
        if not self._warm.is_running:
            self.copy.show({})
            self._warm.start(self._order(trial, self._settings.command), is_over)
            if self.copy.written():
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
            log=log if trial.conditions.command and status is not None else "",
            written=self.copy.written() if trial.conditions.keeps_files else {},
            was_steered=self._hooks.were_loaded,
            ran=self._hooks.ran(self.copy.root, self._venvs.source_of) if trial.watches else {},
            coverage=self._hooks.coverage(self.copy.root),
            record=self._hooks.record(self.copy.root, self._venvs.source_of),
        )

    def _order(self, trial: Trial, command: str) -> Order:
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
            disturbance=conditions.disturbance,
            covers=conditions.covers,
        )
        variables = {
            name: self._relocation.variable(name, value) for name, value in steering.items()
        }
        variables |= self._home.renew_temporary_folder()
        if not self._limits.allows_all:
            variables |= self._home.renew(conditions.absent_from_home)
            variables |= private_stores(self._folder, self._settings.environment)
            for runner in RUNNERS:
                variables |= runner.confine(self._folder, self._settings.environment, variables)
        for each in conditions.packages:
            variables |= {
                **each.variables,
                "PATH": os.pathsep.join([*each.programs, variables["PATH"]]),
            }
        variables |= {
            MARK: str(self._folder),
            "PWD": str(folder),
            "WHYRED_HOOK_MIRRORS": self._venvs.mirror(trial.tests, conditions.edits),
            "WHYRED_HOOK_FORCED": " ".join(conditions.variables),
            "WHYRED_HOOK_END": "" if conditions.command else str(self._hooks.end_mark),
            **conditions.variables,
        }
        self._hooks.given = variables
        command = self._hooks.kept_in(self._relocation.command(command))
        installed = (*self._limits.installed, *self._venvs.folders)
        limits = self._limits._replace(is_audited=trial.is_audited, installed=installed)
        return Order((*_SHELL, command), str(folder), variables, str(self._folder / "log"), limits)

    def _package_folders(self) -> Iterator[str]:
        return (os.path.realpath(self._original / each) for each in self.copy.installed)

    def _discard_private_copies(self, accesses: Sequence[Access]) -> None:
        for place in self._private_copies(accesses):
            self.copy.relink(place)

    def _private_copies(self, accesses: Sequence[Access]) -> Iterator[Path]:
        """Yields the outermost links in the copy that a run had replaced by private copies."""
        copies = [Path(each.target) for each in accesses if each.action is Action.COPY]
        for place in copies:
            is_outermost = not any(each in place.parents for each in copies)
            if is_outermost and place.is_relative_to(self.copy.root):
                yield place


def _check_that_it_can_run(settings: ProbeSettings, checkout: Checkout) -> None:
    if not settings.folder.is_relative_to(checkout.root):
        raise CannotRun("the command runs outside the checkout, so it can't run in a copy")
    if sys.platform == "win32":
        raise CannotRun("experiments need Linux or macOS")
    if not settings.allowances.everything and (why := processes.why_unconfined()):
        raise CannotRun(
            f"they could do harm here, since {why}. If the command is safe to repeat with parts"
            " of the change undone, pass `--probe-allow all`"
        )


def _bypasses(trial: Trial, accesses: Sequence[Access] | None) -> list[str]:
    """Returns the installed files that a run read, although other versions should replace them."""
    replaced = [path for each in trial.conditions.packages for path in each.replaced]
    reads = (each.target for each in accesses or () if each.action is Action.READ)
    return [each for each in reads if is_within(each, replaced)] if replaced else []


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
