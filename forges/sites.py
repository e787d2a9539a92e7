"""The addresses of a project's pages at its forge."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from ..schemas.history import RunKey


@dataclass(frozen=True)
class Site:
    """A site of which nothing is known. Each forge's overrides where a run's page is."""

    project: str = ""  # its address
    pages = ""  # what stands between that and the path of a page
    run_path = ""  # a pattern

    def run(self, key: RunKey) -> str:
        return ""

    def page(self, path: str) -> str:
        """The address of a path that all forges have, such as `commit/HASH`."""
        return self.project and f"{self.project}{self.pages}/{quote(path)}"


class GitHubSite(Site):
    run_path = r"/actions/runs/\d+/attempts/\d+"

    def run(self, key: RunKey) -> str:
        return self.page(f"actions/runs/{key.id}/attempts/{key.attempt}")


class GitLabSite(Site):
    pages = "/-"
    run_path = r"/-/(?:jobs|pipelines)/\d+"

    def run(self, key: RunKey) -> str:
        """The attempt is the job's id, unless shards share the run."""
        return self.page(f"jobs/{key.attempt}" if key.attempt > 1 else f"pipelines/{key.id}")


def site_of(run_urls: Iterable[str]) -> Site:
    """The site of the first address that is a run's."""
    found = (
        kind(match[1])
        for url in run_urls
        for kind in (GitHubSite, GitLabSite)
        if (match := re.fullmatch(rf"(https?://[!-~]{{1,500}}){kind.run_path}", url))
    )
    return next(found, Site())
