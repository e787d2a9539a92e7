"""Makes the patch of a fix, on top of the patches that it must go with."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from posixpath import dirname

from ....checkout.files import Checkout
from ....checkout.folders import relative
from ....ecosystems.idioms import SNAPSHOT_FILE
from ....sandbox.conditions import Conditions
from ....sandbox.content import LINK, Content
from ....schemas.proof import Package
from ....schemas.remedy import Source
from ....schemas.run import RUN_ID, Status, TestResult
from ...patching.edits import Files, applied
from ...patching.places import Unusable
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


def patch_for(cause: Sequence[Member], base: Files, versions: Versions) -> Files:
    """Returns the files of `base`, together with those that the cause's fix changes."""
    files = dict(base)
    files |= applied(cause[0].value.edits, versions.places, versions.with_patch(base).sandbox.read)
    for package in cause[0].value.pins:
        files |= _pinned(package, dict(files), versions)
    for command in filter(None, dict.fromkeys(each.value.command for each in cause)):
        written = _written_by(command, cause, dict(files), versions)
        files |= {versions.places.allowed(path): each for path, each in written.items()}
    if not files:
        raise Unusable("It changes no file.")
    return files


def _pinned(package: Package, base: Files, versions: Versions) -> Files:
    """A manifest beside the package's own may have a range that bars the pin, and changes too."""
    swap, read = versions.pins[package], versions.with_patch(base).sandbox.read
    home, pin, files = package.manifest or "", package.pin or "", dict[str, Content]()
    beside = (each for each in versions.checkout.files if dirname(each) == dirname(home))
    for path in filter(swap.installation.declares, beside):
        if content := read(path):
            text = content.data.decode(errors="surrogateescape")
            new = swap.installation.with_pin(path, text, swap, pin, is_home=path == home)
            if new != text:
                data = new.encode(errors="surrogateescape")
                files[versions.places.allowed(path)] = content._replace(data=data)
    if home not in files:
        raise Unusable(
            f"Either `{home}` asks for `{pin}` already, or only an installer can add it."
        )
    return files


def _written_by(command: str, cause: Sequence[Member], base: Files, versions: Versions) -> Files:
    """Runs a tool's own command, which is meant for the root of the checkout."""
    experiments = versions.with_patch(base)
    root = shlex.quote(f"./{relative('.', experiments.sandbox.folder)}")
    setup = preparations(cause, versions)
    steps = (*setup, RunCommand(f"cd {root} && {command}", "its own command"), _KeepFiles())
    run = experiments.run(Request("what does the tool's fix change?", (_COMMAND,), steps))
    versions.require_time()
    written = {
        path: content
        for path, content in run.observation.written.items()
        if content and content.mode != LINK and content != experiments.sandbox.read(path)
        if _belongs_to(cause, path, versions.checkout)
    }
    if not written and refusals(run):
        raise Undecided(refusals(run))
    return written


def _belongs_to(cause: Sequence[Member], path: str, checkout: Checkout) -> bool:
    """A tool also writes caches, and fixes old findings that the change should leave alone."""
    flagged = {each.entry.file for each in cause}
    if cause[0].value.fix.source is Source.SNAPSHOT:
        return path in flagged or bool(SNAPSHOT_FILE.search(path))
    return path in (checkout.tracked if "" in flagged else flagged)
