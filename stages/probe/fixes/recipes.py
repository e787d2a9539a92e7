"""Makes the patch of a fix, on top of the patches that it must go with."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....checkout.folders import relative
from ....ecosystems.idioms import SNAPSHOT_FILE
from ....sandbox.conditions import Conditions
from ....sandbox.content import LINK
from ....schemas.remedy import Source
from ....schemas.run import RUN_ID, Status, TestResult
from ...patching.edits import Files, applied
from ...patching.places import Places, Unusable
from ..check_runs import RunCommand
from ..experiments import Request, Subject
from ..verify.judgement import refusals
from .cure import preparations
from .patched import Member, Undecided, Versions

_COMMAND = Subject(RUN_ID, TestResult(RUN_ID, "", (), Status.FAILED))


@dataclass(frozen=True)
class _KeepFiles:
    label: str = "with what it writes kept"

    def apply(self, conditions: Conditions) -> Conditions:
        return replace(conditions, keeps_files=True)


def patch_for(cause: Sequence[Member], base: Files, places: Places, versions: Versions) -> Files:
    """Returns the files of `base`, together with those that the cause's fix changes."""
    files = dict(base)
    files |= applied(cause[0].value.edits, places, versions.with_patch(base).sandbox.read)
    for command in filter(None, dict.fromkeys(each.value.command for each in cause)):
        written = _written_by(command, cause, dict(files), places, versions)
        files |= {places.allowed(path): each for path, each in written.items()}
    if not files:
        raise Unusable("It changes no file.")
    return files


def _written_by(
    command: str, cause: Sequence[Member], base: Files, places: Places, versions: Versions
) -> Files:
    """Runs a tool's own command, which is meant for the root of the checkout."""
    experiments = versions.with_patch(base)
    root = shlex.quote(f"./{relative('.', experiments.sandbox.folder)}")
    setup = preparations(cause, versions.settings, places.checkout)
    steps = (*setup, RunCommand(f"cd {root} && {command}", "its own command"), _KeepFiles())
    run = experiments.run(Request("what does the tool's fix change?", (_COMMAND,), steps))
    written = {
        path: content
        for path, content in versions.require_time(run).observation.written.items()
        if content and content.mode != LINK and content != experiments.sandbox.read(path)
        if _belongs_to(cause, path, places)
    }
    if not written and refusals(run):
        raise Undecided(refusals(run))
    return written


def _belongs_to(cause: Sequence[Member], path: str, places: Places) -> bool:
    """A tool also writes caches, and fixes old findings that the change should leave alone."""
    flagged = {each.entry.file for each in cause}
    if cause[0].value.fix.source is Source.SNAPSHOT:
        return path in flagged or bool(SNAPSHOT_FILE.search(path))
    return path in (places.checkout.tracked if "" in flagged else flagged)
