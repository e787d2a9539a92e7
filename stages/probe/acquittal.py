"""Says when the same error at the base shows that a failure is not the change's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...schemas.change import Role
from ...schemas.run import Status, TestResult
from ..shared.checkout.roles import role_of
from ..shared.checkout.scratch import Content
from ..shared.languages import in_any_language, language_of
from ..shared.runners import runner_named
from .bench import Bench, Version
from .outcomes import HUNG, Outcome, Seen, is_whole_run
from .permit import Stop
from .pieces import File, Pieces, undone
from .subject import Subject

_BUILD_INPUT = in_any_language(
    lambda each: each.compiled, r"(?:^|/)(?:migrations?/|\.env)|\.prisma$"
)
_BUILT_CODE = re.compile(r"\.(?:so|dylib|pyd|node)$")
_GARBAGE = Content(b"\n) whyred broke this file, to see whether the test loads it (\n")
_MOST_CONTROLS = 5


def check(subject: Subject, change: Pieces) -> None:
    """For a test that has failed alike at the base. Raises Stop unless that acquits the change."""
    subject.repeat_enough()
    alike = "it fails alike with the change undone, but"
    if is_whole_run(subject.test) or subject.failure is HUNG:
        raise Stop(f"{alike} no result of a test shows why")
    if doubt := _doubt(change, subject.bench, subject.test):
        raise Stop(f"{alike} {doubt}")
    seen, heads = (
        subject.run("confirming", base_of(change), subject.fresh_setup()),
        [e for _, e in subject.heads],
    )
    if seen.status is Status.PASSED:
        raise Stop("it comes and goes with the change undone")
    assert subject.failure
    if seen.against(subject.failure) is not Outcome.SAME_ERROR or not is_same_failure(seen, heads):
        raise Stop("it fails with the change undone too, but with other values")
    for name, version in controls(change, subject.bench, subject.test):
        control = subject.run("does the copy's code run?", version)
        if control.against(subject.failure) in (
            Outcome.SAME_ERROR,
            Outcome.PASSED,
        ):
            raise Stop(
                f"{alike} also with `{name}` broken: it runs an installed copy, a build or a server"
                " of that, or nothing of it"
            )


def base_of(change: Pieces) -> Version:
    return Version("the whole change undone", undone(change.all))


def is_same_failure(base: Seen, heads: Sequence[Seen]) -> bool:
    """With the very values of the change's failure, unless those differ from run to run."""
    said = {(each.sample, each.values) for each in heads}
    return len(said) > 1 or (base.sample, base.values) in said


def _doubt(pieces: Pieces, bench: Bench, test: TestResult) -> str | None:
    """Why the copy can't stand for the base, whatever it does."""
    paths = [*pieces.submodules, *(piece.file.path for piece in pieces.all)]
    for path in paths:
        if (
            role_of(path) in (Role.SETUP, Role.DEPENDENCIES)
            or _BUILD_INPUT.search(path)
            or path in pieces.submodules
        ):
            return f"the change touches `{path}`, and no experiment installs or builds anew"
    if len(list(controls(pieces, bench, test))) > _MOST_CONTROLS:
        return "the change touches too many packages to check that each one's copy is what ran"
    return None


def controls(pieces: Pieces, bench: Bench, test: TestResult) -> Iterator[tuple[str, Version]]:
    """For each changed package, the base with that package broken. The test must notice each.

    Where a package has built files, or is served to a browser, the test may load one of its
    sources and still run a stale build of another. There, each changed file has its own control.
    """
    base, paths = undone(pieces.all), bench.checkout.paths
    language = language_of(test.file)
    packages: defaultdict[str, list[File]] = defaultdict(list)
    for file in dict.fromkeys(piece.file for piece in pieces.all):
        if role_of(file.path) is Role.PRODUCT and file.path != test.file:
            packages[language.package_of(file.path, paths)].append(file)
    sources = [
        path for path in paths.files if _is_product_source(path) and base.get(path, ()) is not None
    ]
    built = [
        path
        for path in bench.scratch.built
        if language_of(path) is language or _BUILT_CODE.search(path)
    ]
    for package, files in packages.items():
        within = f"{package}/" if package else ""
        own = [path for path in sources if language.package_of(path, paths) == package]
        is_built = any(path.startswith(within) for path in (*built, *bench.scratch.left_out))
        changed = [each.old_path for each in files if each.old]
        if runner_named(test.runner).drives_a_server:
            parts = {path: [path] for path in changed}
        elif is_built and (code := [*filter(_is_product_source, changed)]):
            parts = {path: [path] for path in code}
        elif own or any(language_of(each.path).is_parsed for each in files):
            parts = {package or "the project": own} if own else {}
        else:  # Data outside any package is found by its path, from the project's own code.
            parts = {"the project": sources}
        for name, broken in parts.items():
            yield (
                name,
                Version(f"the base, and `{name}` broken", base | dict.fromkeys(broken, _GARBAGE)),
            )


def _is_product_source(path: str) -> bool:
    """Not a tool's configuration, which the copy always provides."""
    return language_of(path).is_parsed and role_of(path) is Role.PRODUCT and ".config." not in path
