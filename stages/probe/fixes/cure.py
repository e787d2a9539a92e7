"""Shows that a cause's failures are gone with a patch, and that the patch is why."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ....checkout.files import Checkout
from ....plumbing.sanitise import sanitise
from ....plumbing.text import decode, shorten
from ....sandbox.conditions import Interventions
from ....sandbox.settings import ProbeSettings
from ....schemas.run import RED, TestResult
from ...patching.edits import Files
from ..check_runs import Mark, run_check, step_of
from ..experiments import Experiments, Subject
from ..interventions import CollectAll, RunAfter, RunAll
from ..verify.conditions import as_it_failed
from ..verify.judgement import Judgement, Standing
from ..verify.tests import TestVerifier
from .patched import Member, NotVerified, Undecided, Versions

_WITH_THE_PATCH = {
    Standing.STILL_FAILS: "still fails",
    Standing.FAILS_OTHERWISE: "fails with another error",
    Standing.HIDDEN: "is only hidden by a longer sleep",
    Standing.SILENCED: "is no longer tested",
}


def require_passing(tests: Sequence[Member], files: Files, versions: Versions) -> None:
    """A flake must pass under its trigger, and under others like it."""
    experiments = versions.with_patch(files)
    texts = {path: decode(each.data) for path, each in files.items()}
    judged = _judged(tests, experiments, versions.checkout.with_texts(texts), versions.settings)
    for title, (standing, why) in judged:
        if standing in _WITH_THE_PATCH:
            results = (each for run in experiments.log for each in run.observation.results)
            failed = next((each for each in results if each.status in RED), None)
            sentence = f"With it, {title} {_WITH_THE_PATCH[standing]}. {why}"
            raise NotVerified(sentence.strip(), error_of(failed))
    for title, (standing, why) in judged:
        if standing is Standing.UNCHECKED:
            raise Undecided(f"With it, {title} could not be checked. {why}")


def passing_anyway(tests: Sequence[Member], files: Files, versions: Versions) -> str:
    """Names a test that does not fail in this version, though it should."""
    judged = _judged(tests, versions.with_patch(files), versions.checkout, versions.settings)
    versions.require_time()
    failing = (Standing.STILL_FAILS, Standing.FAILS_OTHERWISE)
    return next((title for title, each in judged if each.standing not in failing), "")


def require_no_findings(
    findings: Sequence[Member],
    failures: Collection[Subject],
    files: Files,
    versions: Versions,
) -> None:
    """Each check may still give those findings that the patch is not for, and no others."""
    ids, experiments = {each.entry.id for each in findings}, versions.with_patch(files)
    others = (each.test for each in failures if each.test.check and each.id not in ids)
    allowed = Counter(Mark.of_result(each).anywhere for each in others)
    by_command = defaultdict[str, list[TestResult]](list)
    for bundle in (each.value.bundle for each in findings):
        is_step = not (bundle.findings and bundle.findings.whole_command)
        step = step_of(bundle.failure.test, experiments.sandbox.folder) if is_step else ""
        by_command[step or versions.settings.command].append(bundle.failure.test)
    for command, own in by_command.items():
        check = run_check(experiments, "is it fixed?", command, own, versions.checkout.paths)
        versions.require_time()
        for tool in {Mark.of_result(each).tool for each in own}:
            if mark := next((e for e in check.marks_anywhere - allowed if e.tool is tool), None):
                said = shorten(f"{mark.path}: {mark.words}", 200)
                raise NotVerified(f"With it, the check gives `{said}`.")
            has_run = any(mark.tool is tool for mark in check.marks)
            if not check.is_complete(tool, has_run=has_run):
                raise Undecided("With it, the check did not run to its end.")


def preparations(cause: Sequence[Member], versions: Versions) -> Interventions:
    """Returns what the cause's runs needed, such as a build, apart from other tests."""
    conditions = as_it_failed(cause[0].value.bundle, versions.settings, versions.checkout)
    return tuple(e for e in conditions if not isinstance(e, RunAfter | CollectAll | RunAll))


def error_of(test: TestResult | None) -> str:
    if test is None:
        return ""
    return f"{sanitise(test.error.message, 1200)}\n\n{sanitise(test.error.stack, 2000)}".strip()


def _judged(
    tests: Sequence[Member], experiments: Experiments, checkout: Checkout, settings: ProbeSettings
) -> list[tuple[str, Judgement]]:
    verifier = TestVerifier(experiments, settings, checkout, is_same_tree=False)
    judged = verifier.verify([(each.entry, each.value.bundle) for each in tests])
    return [(f"`{shorten(each.entry.title, 100)}`", judged[each.entry.id]) for each in tests]
