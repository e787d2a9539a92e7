"""GitHub Actions. The API's client is imported late, since most runs never call it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct, field

from ...checkout.files import Checkout
from ...checkout.renumbering import Renumbering
from ...schemas.change import NoDiff
from ...schemas.ci import Annotation, Ci, ForgeDiff
from ...schemas.history import RunKey
from ..forge import Forge, ForgeError, NotFound, integer
from ..sites import GitHubSite

if TYPE_CHECKING:
    from .api import Api
    from .copies import Copy

_MOST_OF_A_LEVEL = 10
# Under other events, such as `workflow_run`, the ref is the default branch but the code may not be.
_EVENTS_THAT_TEST_THEIR_REF = ("push", "schedule", "workflow_dispatch")


class _Commit(Struct):
    sha: str = ""


class _Pull(Struct):
    number: int = 0
    base: _Commit = field(default_factory=_Commit)
    head: _Commit = field(default_factory=_Commit)


class _Queue(Struct):
    base_sha: str = ""
    head_ref: str = ""


class _Repository(Struct):
    default_branch: str = ""


class _Event(Struct):
    number: int = 0
    before: str = ""
    forced: bool = False
    pull_request: _Pull | None = None
    merge_group: _Queue | None = None
    repository: _Repository = field(default_factory=_Repository)


class GitHub(Forge):
    flag = "GITHUB_ACTIONS"
    channels = ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE")
    has_summary = True
    _gives_files = True  # until a request for one fails

    def describe(self) -> Ci:
        variable = self.variable
        event = _Event()
        with suppress(OSError, msgspec.DecodeError):
            event = msgspec.json.decode(
                Path(variable("GITHUB_EVENT_PATH")).read_bytes(), type=_Event
            )
        name, repository = variable("GITHUB_EVENT_NAME"), variable("GITHUB_REPOSITORY")
        branch = variable("GITHUB_REF").removeprefix("refs/heads/")
        default = event.repository.default_branch or (branch if name == "schedule" else "main")

        base, head, number = "" if event.forced else event.before, "", 0
        if pull := event.pull_request:
            base, head, number = pull.base.sha, pull.head.sha, pull.number or event.number
        elif queue := event.merge_group:
            base, number = queue.base_sha, integer(*re.findall(r"/pr-(\d+)-", queue.head_ref)[-1:])
        attempt = integer(variable("GITHUB_RUN_ATTEMPT")) or 1
        key = RunKey(variable("GITHUB_RUN_ID"), attempt, variable("GITHUB_SHA"))
        project = f"{variable('GITHUB_SERVER_URL') or 'https://github.com'}/{repository}"
        return Ci(
            key=key,
            default_branch=default,
            on_default_branch=name in _EVENTS_THAT_TEST_THEIR_REF and branch == default,
            base=base.strip("0") and base,
            head=head,
            blob_url=f"{project}/blob",
            run_url=GitHubSite(project).run(key),
            pull_request=number,
            workflow=variable("GITHUB_WORKFLOW_REF").partition("@")[0].split("/", 2)[-1],
            job=variable("GITHUB_JOB"),
            depth_setting="fetch-depth",
        )

    def diff(self) -> ForgeDiff:
        from ..wire import with_retries

        if not (self.ci and self.variable("GITHUB_TOKEN")):
            raise NoDiff("without `GITHUB_TOKEN`, GitHub can't be asked for it")
        ci, api = self.ci, self._api()

        def ask() -> ForgeDiff:
            if ci.pull_request:
                return ForgeDiff(api.diff(), ci.base)
            base = ci.base if ci.on_default_branch else ci.default_branch
            return api.compare(base, ci.key.commit)

        try:
            return with_retries(ask)
        except ForgeError as error:
            raise NoDiff(str(error)) from error

    def comment(self, report: str, *, red: bool, slug: str) -> str | None:
        if not (self.ci and self.ci.pull_request):
            return None
        from .comment import publish

        api = self._api()
        return publish(api, report, red=red, slug=slug, head=self.ci.head, run=self.ci.key.id)

    def copies(self, name: str) -> "list[Copy]":
        """The default branch's latest copies of the history, in the artifacts of that name."""
        from .copies import newest

        branch = self.describe().default_branch
        return newest(self._api(), name, branch, _EVENTS_THAT_TEST_THEIR_REF)

    def annotate(
        self, annotations: Iterable[Annotation], checkout: Checkout | None = None
    ) -> Iterator[str]:
        head = checkout and self.ci and Renumbering(checkout, self.ci.head, self._file_at_head)
        used = Counter(notice=1)  # One is kept for a later notice of our own.
        for each in annotations:
            used[each.level] += 1
            if used[each.level] <= _MOST_OF_A_LEVEL:
                line = head.line(each.path, each.line) if head else each.line
                place = {"file": each.path, "line": str(line)} if each.path else {}
                yield _command(each.level, each.message, place | {"title": each.title})

    def hand_over(self, summary: str, outputs: Mapping[str, int]) -> None:
        lines = "".join(f"{name}={str(value).lower()}\n" for name, value in outputs.items())
        for name, text in (("GITHUB_OUTPUT", lines), ("GITHUB_STEP_SUMMARY", f"{summary}\n")):
            try:
                if file := self.variable(name):
                    with Path(file).open("ab") as stream:
                        stream.write(text.encode(errors="replace"))
            except OSError as error:
                raise ForgeError(f"{name} could not be written ({error.strerror})") from error

    def _api(self) -> "Api":
        from .api import connect

        return connect(self.variable, self.ci.pull_request if self.ci else 0)

    def _file_at_head(self, path: str) -> str | None:
        try:
            return self._api().file(path, self.ci.head) if self.ci and self._gives_files else None
        except NotFound:
            return None
        except ForgeError:
            self._gives_files = False
            return None


def _command(name: str, message: str, properties: dict[str, str]) -> str:
    listed = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{name} {listed}::{_escaped(message)}"


def _escaped(text: str) -> str:
    text = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return text.replace("##[", "## [")  # The old form of a command counts anywhere in a line.
