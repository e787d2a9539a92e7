"""The copies of the history that runs of the default branch leave in artifacts."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from ...schemas.history import History
from ..wire import with_retries
from .api import Api
from .artifacts import NEEDS, Artifact, Artifacts, Refused

_NEWEST = 10  # So many runs can overlap, and the next one still finds them all.
_NEWEST_RERUNS = 3
_LARGEST = 200_000_000  # bytes; a million tests take about 120 million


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
        return with_retries(lambda: artifacts.read(self._artifact, "history.json", limit=_LARGEST))

    @cached_property
    def _told(self) -> _Run:
        return with_retries(lambda: self._api.get(f"actions/runs/{self.run}", _Run, needs=NEEDS))


def newest(api: Api, name: str, branch: str, events: Collection[str]) -> list[Copy]:
    """The latest copies from this repository's branch, since a fork's can have the same name.

    Only those of runs that one of `events` started can be read.
    """
    own = [
        (run.id, artifact)
        for artifact in with_retries(lambda: Artifacts(api).named(name))
        if (run := artifact.workflow_run)
        and run.head_branch == branch
        and run.repository_id is not None
        and run.repository_id == run.head_repository_id
    ]
    return [Copy(run, age, each, api, events) for age, (run, each) in enumerate(own[:_NEWEST])]
