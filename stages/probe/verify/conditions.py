"""Rebuilds the conditions under which a test failed, apart from its disturbance.

They come from files that may have been downloaded. So a command or a variable that only those
files name is used only where the sandbox confines it.
"""

from collections.abc import Iterator

from ....checkout.files import Checkout
from ....ecosystems.runners import runner_named
from ....sandbox.conditions import Intervention
from ....sandbox.settings import ProbeSettings
from ....schemas.bundle import Bundle
from ..interventions import (
    Build,
    ClearHome,
    CollectAll,
    ReplaceFiles,
    RunAfter,
    RunAll,
    SetVariable,
)


def as_it_failed(
    bundle: Bundle, settings: ProbeSettings, checkout: Checkout
) -> Iterator[Intervention]:
    if not (findings := bundle.findings):
        return
    setup = findings.setup
    if setup.build and not settings.setup:
        yield Build(setup.build)
    # A file that git now tracks is no leftover any more, and may be the fix.
    if files := [e for e in setup.absent_files if _is_within(e) and e not in checkout.tracked]:
        yield ReplaceFiles(f"without {files[0]} and other leftovers", dict.fromkeys(files))
    if entries := tuple(filter(_is_within, setup.absent_from_home)):
        yield ClearHome(entries)
    if findings.after:
        yield RunAfter.of(findings.after)
    if setup.loads_all:
        yield CollectAll()
    elif findings.whole_command:
        yield RunAll()
    yield from (SetVariable(*each) for each in findings.variables.items())


def why_unsafe(bundle: Bundle, settings: ProbeSettings) -> str:
    """Says what the conditions ask for that must not happen outside a sandbox, if anything."""
    if not (bundle.findings and settings.allowances.everything):
        return ""
    if (build := bundle.findings.setup.build) and not settings.setup:
        return f"it needs a build. If `{build}` is safe to run here, pass it as `--probe-setup`"
    seed = runner_named(bundle.failure.test.runner).seed_variable
    for name, value in bundle.findings.variables.items():
        if not (name == seed and value.isdecimal()) and settings.environment.get(name) != value:
            return f"it needs `{name}={value}`. If that is safe here, set it yourself"
    return ""


def _is_within(path: str) -> bool:
    return {"", ".", ".."}.isdisjoint(path.split("/"))
