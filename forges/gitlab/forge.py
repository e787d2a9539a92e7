"""GitLab CI. The API's client is imported late, since most runs never call it."""

from collections.abc import Iterable

from msgspec import json

from ...schemas.ci import Annotation, Ci
from ...schemas.history import RunKey
from ..forge import Forge, StoredHistory, integer

_SEVERITIES = {"error": "critical", "warning": "minor", "notice": "info"}
_ANY_PLACE = ".gitlab-ci.yml"  # for a finding that has none, since GitLab needs one


class GitLab(Forge):
    flag = "GITLAB_CI"
    secrets = ("GITLAB_TOKEN",)
    proposal = "merge request"
    report_place = "`report.md`"

    def describe(self) -> Ci:
        variable = self.variable
        default, commit = variable("CI_DEFAULT_BRANCH") or "main", variable("CI_COMMIT_SHA")
        proposed = bool(variable("CI_MERGE_REQUEST_IID"))
        base = variable("CI_MERGE_REQUEST_DIFF_BASE_SHA" if proposed else "CI_COMMIT_BEFORE_SHA")
        # Merged results and merge trains test the change on top of this commit, perhaps squashed.
        base = variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or base
        # GitLab counts no attempts, but a retried job gets a new id. So does each shard.
        is_shard = integer(variable("CI_NODE_TOTAL")) > 1
        return Ci(
            key=RunKey(
                variable("CI_PIPELINE_ID"),
                1 if is_shard else integer(variable("CI_JOB_ID")) or 1,
                commit,
            ),
            default_branch=default,
            on_default_branch=not proposed and variable("CI_COMMIT_BRANCH") == default,
            base=base.strip("0") and base,
            head=(variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or commit) if proposed else "",
            blob_url=variable("CI_PROJECT_URL") and f"{variable('CI_PROJECT_URL')}/-/blob",
            run_url=variable("CI_PIPELINE_URL" if is_shard else "CI_JOB_URL"),
            is_shard=is_shard,
            workflow=variable("CI_CONFIG_PATH") or _ANY_PLACE,
            depth_setting="GIT_DEPTH",
        )

    def comment(self, report: str, *, red: bool, slug: str) -> str | None:
        variable = self.variable
        if not (self.ci and (number := variable("CI_MERGE_REQUEST_IID"))):
            return None
        from ..comment import keep
        from .notes import Notes

        notes = Notes(
            variable("CI_API_V4_URL").rstrip("/"),
            # Not `CI_PROJECT_ID`, which in a fork's pipeline is the fork's.
            f"projects/{variable('CI_MERGE_REQUEST_PROJECT_ID')}/merge_requests/{number}",
            variable("GITLAB_TOKEN"),
            self.ci.head,
        )
        # The jobs of `parallel:` each know only their own tests, so each keeps its own note.
        if self.ci.is_shard:
            job, jobs = integer(variable("CI_NODE_INDEX")), integer(variable("CI_NODE_TOTAL"))
            report = f"### Job {job} of {jobs}: {report.removeprefix('### ')}"
            slug += f"#{job}" if job > 1 else ""
        return keep(notes, report, red=red, slug=slug, run=self.ci.key.id)

    def stored_history(self, file_name: str) -> StoredHistory:
        from .package import PackageFile

        variable = self.variable
        project = variable("CI_MERGE_REQUEST_PROJECT_ID") or variable("CI_PROJECT_ID")
        api = variable("CI_API_V4_URL").rstrip("/")
        url = f"{api}/projects/{project}/packages/generic/whyred/1.0.0/{file_name}"
        return PackageFile(url, variable("CI_JOB_TOKEN"))

    def invitation(self) -> str | None:
        if self.variable("GITLAB_TOKEN") or not self.variable("CI_MERGE_REQUEST_IID"):
            return None
        return (
            "For a note on the merge request, `--comment` needs a token with the `api` scope"
            " in `GITLAB_TOKEN`."
        )

    def code_quality(self, findings: Iterable[tuple[str, Annotation]]) -> bytes:
        entries = [
            {
                "description": " · ".join([each.title, *filter(None, each.message.split("\n"))]),
                "check_name": "whyred",
                "fingerprint": fingerprint,
                "severity": _SEVERITIES[each.level],
                "location": {"path": each.path or _ANY_PLACE, "lines": {"begin": each.line}},
            }
            for fingerprint, each in dict(findings).items()
        ]
        return json.encode(entries)
