"""The copies of the history that runs of the default branch leave in artifacts."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from ...schemas.history import History
from ..forge import ForgeError, Refused
from ..wire import LARGEST_HISTORY, with_retries
from .api import Api
from .artifacts import NEEDS, Artifact, Artifacts

_NEWEST = 10  # So many runs can overlap, and the next one still finds them all.
_NEWEST_RERUNS = 3
_MOST_SEARCHED = 1000  # Forks can upload any number under the same name.


class _Run(Struct):
    event: str
    run_attempt: int = 1


@dataclass(frozen=True)
class Copy:
    """The history as one run left it."""

    run: int
    age: int  # how many copies are newer
    _artifact: Artifact
    _api: Api
    _events: Collection[str]

    def is_in(self, history: History) -> bool:
        """Whether the history holds the copy's run, and with it all that the run knew.

        A listing names no attempt. That costs a request, spent only on a recent run that failed.
        """
        attempts = [past for past in history.runs if past.key.id == str(self.run)]
        if not attempts:
            return False
        last = max(attempts, key=lambda past: past.key.attempt)
        errors = (error for each in history.errors.values() for error in each)
        may_be_rerun = self.age < _NEWEST_RERUNS and any(last.number in e.runs for e in errors)
        return not may_be_rerun or last.key.attempt >= self._told.run_attempt

    def read(self) -> bytes:
        # Under `pull_request_target` or `workflow_run`, a stranger's code can run as the branch.
        if self._told.event not in self._events:
            raise Refused(f"a `{self._told.event}` event started that run")
        artifacts = Artifacts(self._api)
        return with_retries(
            lambda: artifacts.read(self._artifact, "history.json", limit=LARGEST_HISTORY)
        )

    @cached_property
    def _told(self) -> _Run:
        return with_retries(lambda: self._api.get(f"actions/runs/{self.run}", _Run, needs=NEEDS))


def newest(api: Api, name: str, branch: str, events: Collection[str]) -> list[Copy]:
    """The latest copies from this repository's branch, since a fork's can have the same name.

    Only those of runs that one of `events` started can be read.
    """
    own: list[tuple[int, Artifact]] = []
    for searched, artifact in enumerate(Artifacts(api).named(name), 1):
        run = artifact.workflow_run
        is_from_here = run and run.repository_id and run.repository_id == run.head_repository_id
        if run and is_from_here and run.head_branch == branch:
            own.append((run.id, artifact))
        if searched == _MOST_SEARCHED and not own:
            raise ForgeError(f"none of the newest {searched:,} copies is the default branch's")
        if len(own) == _NEWEST or searched == _MOST_SEARCHED:
            break
    kept = [(run, each) for run, each in own if not each.expired]
    return [Copy(run, age, each, api, events) for age, (run, each) in enumerate(kept)]
