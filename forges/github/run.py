"""The run that a `workflow_run` event tells of: its artifacts, jobs and pull request."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct

from ..forge import ForgeError, Variables
from ..wire import with_retries
from .api import connect
from .artifacts import NEEDS, Artifact, Artifacts
from .forge import GitHub

_UPLOAD = re.compile(r"whyred-([\w-]+)-([0-9a-f]{10})-([0-9]{1,4})")  # as action.yml names it


class _Owner(Struct):
    login: str


class _Repository(Struct):
    id: int
    owner: _Owner


class _Run(Struct):
    id: int
    workflow_id: int
    event: str
    run_attempt: int
    head_sha: str
    head_branch: str | None = None
    repository: _Repository | None = None
    head_repository: _Repository | None = None
    conclusion: str | None = None


class _Event(Struct):
    workflow_run: _Run


class _Side(Struct):
    ref: str
    sha: str
    repo: _Repository | None = None


class _Pull(Struct):
    number: int
    head: _Side
    base: _Side


class _Job(Struct):
    name: str
    conclusion: str | None = None

    @property
    def has_failed(self) -> bool:
        return self.conclusion in ("failure", "timed_out")

    @property
    def key(self) -> str:
        """The name without caller and matrix values: the job's id, unless it was renamed."""
        return self.name.partition(" (")[0].rpartition(" / ")[2]


class _Jobs(Struct):
    total_count: int
    jobs: list[_Job]


@dataclass(frozen=True)
class Upload:
    """The artifact that whyred's action left for one job and `name`."""

    artifact: Artifact
    job: str
    digest: str  # of the name
    attempt: int


def digest_of(name: str) -> str:
    """A name's digest in an artifact's name, as install.sh makes it."""
    return sha256(name.encode()).hexdigest()[:10]


class Run:
    """One attempt that has ended. All that is trusted of it comes from the event and the API."""

    def __init__(self, variable: Variables) -> None:
        try:
            event = Path(variable("GITHUB_EVENT_PATH")).read_bytes()
            self._run = run = msgspec.json.decode(event, type=_Event).workflow_run
        except (OSError, msgspec.DecodeError) as error:
            raise ForgeError("it needs a `workflow_run` event") from error
        self.connect = partial(connect, variable, may_be_forked=False)
        self._api, ci = self.connect(), GitHub(variable).describe()
        self.default_branch = ci.default_branch
        self.id, self.attempt, self.head = run.id, run.run_attempt, run.head_sha
        self.has_run = run.conclusion not in (None, "skipped", "action_required")
        self.has_passed = run.conclusion == "success"
        self.has_failed = run.conclusion == "failure"  # One that was cancelled did neither.
        self.is_of_pull_request = run.event == "pull_request"
        self.is_of_fork = not (run.head_repository and run.head_repository == run.repository)
        self.url = quote(f"{ci.blob_url.removesuffix('/blob')}/actions/runs/{run.id}", safe=":/")
        self.source_url = quote(f"{ci.blob_url}/{run.head_sha}", safe=":/")

    def is_latest_attempt(self) -> bool:
        return self._get(self.id).run_attempt == self.attempt

    def shares_workflow(self, other: int) -> bool | None:
        """Whether another run is of this one's workflow. None where that can't be learnt."""
        with suppress(ForgeError):
            return other == self.id or self._get(other).workflow_id == self._run.workflow_id
        return None

    def pull_request(self) -> int | None:
        """The open pull request whose head this run tested, by choice into the default branch."""
        source, branch = self._run.head_repository, self._run.head_branch
        if not (source and branch):
            return None
        path = f"pulls?state=open&per_page=100&head={quote(f'{source.owner.login}:{branch}')}"
        pulls = with_retries(
            lambda: self._api.get(path, list[_Pull], needs="`pull-requests: write`")
        )
        own = [each for each in pulls if each.head == _Side(branch, self.head, source)]
        own.sort(key=lambda each: each.base.ref != self.default_branch)
        return own[0].number if own else None

    def uploads(self) -> list[Upload]:
        """For each job and name, the upload of its newest attempt."""
        found = [
            Upload(each, named[1], named[2], int(named[3]))
            for each in with_retries(lambda: Artifacts(self._api).of_run(self.id))
            if (named := _UPLOAD.fullmatch(each.name))
        ]
        found.sort(key=lambda each: (each.attempt, each.artifact.created_at))
        newest = {(each.job, each.digest): each for each in found if each.attempt <= self.attempt}
        return [newest[key] for key in sorted(newest)]

    def read(self, upload: Upload, member: str, *, limit: int) -> bytes:
        return with_retries(lambda: Artifacts(self._api).read(upload.artifact, member, limit=limit))

    def is_explained_by(self, red: Iterable[Upload]) -> bool:
        """Whether each failed job can be matched with a red upload of this attempt.

        An upload has its job's id, and the API only the name that is shown. An upload whose id is
        in no such name may be of any job.
        """
        path = f"actions/runs/{self.id}/attempts/{self.attempt}/jobs?per_page=100"
        listed = with_retries(lambda: self._api.get(path, _Jobs, needs=NEEDS))
        keys = {job.key for job in listed.jobs}
        own = [each.job for each in red if each.attempt == self.attempt]
        unclaimed = Counter(job.key for job in listed.jobs if job.has_failed) - Counter(own)
        strays = sum(job not in keys for job in own)
        return bool(own) and unclaimed.total() <= strays and listed.total_count == len(listed.jobs)

    def rerun(self) -> None:
        """Rerun the failed jobs. No retry, since a request whose answer was lost may count."""
        self._api.ask(f"actions/runs/{self.id}/rerun-failed-jobs", needs="`actions: write`")

    def _get(self, run: int) -> _Run:
        return with_retries(lambda: self._api.get(f"actions/runs/{run}", _Run, needs=NEEDS))
