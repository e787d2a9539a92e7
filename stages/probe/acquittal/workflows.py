"""Tells whether an edit of a CI's definition can have changed the job that is running."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

import yaml

from ....checkout.paths import PathMap
from ....ecosystems.runners import RUNNERS
from ....sandbox.content import settings_text_of
from ....schemas.ci import Ci
from ..hunks import File

_Table = dict[str, Any]
_WORKFLOW = re.compile(r"\.github/workflows/[^/]*\.ya?ml")
_OF_ANOTHER_CI = re.compile(r"\.(?:circleci|buildkite)/.*|azure-pipelines\.yml|Jenkinsfile")
_NEEDS_OTHERS = re.compile(r"\.github/workflows/|workflow_run|run-id")
_MAY_TEST = re.compile(r"(?i)whyred|(?<!la)test|\b(?:[tn]ox|make|check|lint|ci|\w*sh|just)\b")
_MAY_WRAP = re.compile(r"^\./|whyred|(?<!la)test|lint|ruff|[tn]ox|xvfb|retry|cypress")
_OUR_COMMAND = re.compile(r"\bwhyred (?:test|run)\b")
_VERSION = re.compile(r"(\d+(?:\.\d+)*)(?:\.x|-dev)?")
_ALIAS = re.compile(r"[\s\[,]\*\w")
_MOST_ALIASES = 20  # More could expand to a document of any size.
_OF_NO_EFFECT = ("name", "timeout-minutes", "permissions", "concurrency", "continue-on-error")
_MOVES_FILES = ("actions/checkout", "actions/upload-artifact", "actions/cache")
_INSTALLS_A_RUNTIME = "actions/setup-"
_ONLY_UPLOADS = re.compile(r"codecov/|coverallsapp/")
_OF_A_CONTAINER = re.compile(r"^\.devcontainer/|Dockerfile[^/]*$|compose[\w.-]*\.ya?ml$")
_USES_A_CONTAINER = re.compile(r"(?i)docker|podman|container|compose")
# A person, or a container that the job starts, may repeat such a line outside the job.
_MAY_BE_REPEATED = re.compile(
    r"\b(?:env|container|services|matrix):|\b[A-Z_]{2,}=|-version(?:-file)?:"
    r"|run:.*(?:\b(?:whyred|install|sync|add|ci|i|docker|[tn]ox|make)\b|(?<!la)test)"
    rf"|run:.*\b(?:{'|'.join(re.escape(each.name) for each in RUNNERS)})\b"
)


def leaves_this_job_alone(file: File, ci: Ci | None, paths: PathMap, runtime: str) -> bool:
    """Where the job is not known, every job that may run tests is taken to be this one.

    `runtime` is the language that ran the test, with its version, if that is known.
    """
    path, running = file.path, ci.workflow if ci else ""
    if _OF_ANOTHER_CI.fullmatch(path) or path == ".gitlab-ci.yml":
        return bool(_WORKFLOW.fullmatch(running))
    if not _WORKFLOW.fullmatch(path):
        own = paths.read(running) if _WORKFLOW.fullmatch(running) else None
        return own is not None and _has_no_use_for(own, path)
    if running and not _WORKFLOW.fullmatch(running):
        return True
    if running and running not in (path, file.old_path):
        own = paths.read(running)
        return own is not None and not _NEEDS_OTHERS.search(own)
    texts = settings_text_of(file.old), settings_text_of(file.new)
    if all(len(_ALIAS.findall(each)) <= _MOST_ALIASES for each in texts):
        with suppress(yaml.YAMLError, AttributeError, TypeError, RecursionError):
            old, new = map(_parsed, texts)
            jobs = _own_jobs(new, ci.job if ci and running else "")
            for name in jobs:
                _align(_matrix(old, name), _matrix(new, name), runtime)
            before, after = _effects(old, jobs), _effects(new, jobs)
            return before == after or not (running or _may_have_been_repeated(before, after))
    return False


def _has_no_use_for(workflow: str, path: str) -> bool:
    """Says whether the file is a local action or a container's, and the workflow uses none."""
    if ".github/" in workflow or _NEEDS_OTHERS.search(workflow):
        return False
    if _OF_A_CONTAINER.search(path):
        return not _USES_A_CONTAINER.search(workflow)
    return path.startswith(".github/actions/")


def _may_have_been_repeated(before: object, after: object) -> bool:
    """Outside GitHub no workflow has run, but this run may be set up as the edited one says."""
    old, new = Counter(_lines(before)), Counter(_lines(after))
    return any(map(_MAY_BE_REPEATED.search, (old - new) + (new - old)))


def _lines(value: object, keys: str = "") -> Iterator[str]:
    """Yields each line of each scalar, after the keys that lead to it."""
    if isinstance(value, dict):
        for key, each in cast(_Table, value).items():
            yield from _lines(each, f"{keys}{key}: ")
    elif isinstance(value, list):
        for each in cast(list[object], value):
            yield from _lines(each, keys)
    elif isinstance(value, str):
        yield from (keys + line for line in value.replace("\\\n", " ").splitlines())


def _own_jobs(workflow: Any, name: str) -> list[str]:
    """Lists the jobs that may be this one, and all that those wait for."""
    jobs: dict[str, _Table] = workflow.get("jobs", {})
    if name:  # It may also be the name of a job in a workflow that this one calls.
        found = [each for each, job in jobs.items() if name not in jobs or "uses" in job]
        found += [name] if name in jobs else []
    else:
        found = [each for each, job in jobs.items() if "uses" in job or _may_test(each, job)]
    for each in found:
        needs = jobs.get(each, {}).get("needs", [])
        found += {*([needs] if isinstance(needs, str) else needs)}.difference(found)
    return found


def _parsed(text: str) -> _Table:
    """Every scalar stays a string, so that 3.10 is not taken for 3.1."""
    return yaml.load(text, yaml.BaseLoader) or {}


def _matrix(workflow: _Table, job: str) -> _Table:
    """A matrix that an expression makes has no axes to compare."""
    found = workflow.get("jobs", {}).get(job, {}).get("strategy", {}).get("matrix", {})
    return {} if isinstance(found, str) else found


def _align(before: _Table, after: _Table, runtime: str) -> None:
    """Gives the new matrix the old one's values, for each axis in which this leg can't be new."""
    language, _, version = runtime.lower().partition(" ")

    def is_another_version(axis: str, value: object) -> bool:
        found = _VERSION.fullmatch(str(value))
        is_ours = found and f"{version.lstrip('v')}.".startswith(f"{found[1]}.")
        return bool(found and version and language.partition(".")[0] in axis) and not is_ours

    for axis in before:
        values: Any = after.get(axis)
        if axis not in ("include", "exclude") and isinstance(values, list):
            added = (each for each in after[axis] if each not in before[axis])
            if all(is_another_version(axis, each) for each in added):
                after[axis] = before[axis]


def _may_test(name: str, job: _Table) -> bool:
    steps: list[_Table] = job.get("steps", [])
    commands, actions = ([step.get(key, "") for step in steps] for key in ("run", "uses"))
    return any(map(_MAY_TEST.search, (name, *commands))) or any(map(_MAY_WRAP.search, actions))


def _effects(workflow: Any, names: list[str]) -> object:
    """Returns all of a workflow that can bear on the tests of these jobs."""
    jobs: list[_Table] = [workflow.get("jobs", {}).get(each, {}) for each in names]
    triggers: Any = workflow.get("on")
    inputs = triggers if "inputs" in str(triggers) else None
    shared = {"env": workflow.get("env"), "defaults": workflow.get("defaults"), "on": inputs}
    return jobs and [shared, *(_effective(job) | {"steps": _steps(job)} for job in jobs)]


def _steps(job: _Table) -> list[_Table]:
    """Leaves out the steps after whyred's own, and the versions of actions that make no choice."""
    steps: list[_Table] = [*map(_effective, job.get("steps", []))]
    ours = [n for n, step in enumerate(steps, 1) if _is_ours(step)]
    kept: list[_Table] = []
    for step in steps[: ours[-1]] if ours else steps:
        action = step.get("uses", "").partition("@")[0]
        is_told = f"{action.removeprefix(_INSTALLS_A_RUNTIME)}-version" in step.get("with", {})
        if not _ONLY_UPLOADS.match(action):
            kept.append(step | {"uses": action} if is_told or action in _MOVES_FILES else step)
    return kept


def _is_ours(step: _Table) -> bool:
    return "whyred" in step.get("uses", "") or bool(_OUR_COMMAND.search(step.get("run", "")))


def _effective(table: _Table) -> _Table:
    return {key: value for key, value in table.items() if key not in _OF_NO_EFFECT}
