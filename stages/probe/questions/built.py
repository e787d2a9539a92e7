"""Does the test load what an earlier step built? Then each version must be built too."""

from dataclasses import replace

from ....checkout.folders import is_inside
from ....ecosystems.languages import language_of
from ....ecosystems.roles import role_of
from ....schemas.change import Role
from ..case import Case, Finding
from ..hunks import CutChange
from ..interventions import Build, ReplaceFiles
from ..outcomes import Outcome


def ask(case: Case) -> Finding | None:
    """Uses the changed packages' own build, if the test needs their output and fails alike."""
    ignored = case.experiments.sandbox.ignored_files
    outputs = [path for path in ignored if language_of(path).is_parsed]
    if not (case.found.failure and outputs) or case.settings.setup:
        return None
    if not isinstance(change := case.change(), CutChange):
        return None
    language, paths = language_of(case.test.file or outputs[0]), change.paths
    changed = (each.file.path for each in change.hunks if role_of(each.file.path) is Role.PRODUCT)
    packages = [*dict.fromkeys(language.package_of(path, paths) for path in changed)]
    command = language.build_command(packages, paths, case.experiments.sandbox.folder)
    outputs = [path for path in outputs if any(is_inside(path, each) for each in packages)]
    if not (command and outputs):
        return None
    removal = ReplaceFiles("without the build's output", dict.fromkeys(outputs))
    if case.outcome("does it load a build?", removal) is Outcome.SAME_ERROR:
        return None
    if case.outcome("does it fail when built anew?", Build(command)) is not Outcome.SAME_ERROR:
        return None
    return replace(case.found, setup=(*case.found.setup, Build(command)))
