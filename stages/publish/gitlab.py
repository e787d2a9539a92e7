"""GitLab CI."""

from ...schemas.ci import Ci
from ...schemas.history import RunKey
from .forge import Forge, integer


class GitLab(Forge):
    flag = "GITLAB_CI"

    def describe(self) -> Ci:
        variable = self.variable
        default, commit = variable("CI_DEFAULT_BRANCH") or "main", variable("CI_COMMIT_SHA")
        proposed = bool(variable("CI_MERGE_REQUEST_IID"))
        base = variable("CI_MERGE_REQUEST_DIFF_BASE_SHA" if proposed else "CI_COMMIT_BEFORE_SHA")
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
        )
