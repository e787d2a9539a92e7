"""Keeps the history in the project's package registry, which a job's own token may write."""

from dataclasses import dataclass, field

from ..forge import ForgeError, NotFound
from ..wire import LARGEST_HISTORY, download, request, with_retries


@dataclass(frozen=True)
class PackageFile:
    url: str
    job_token: str = field(repr=False)

    def download(self) -> bytes | None:
        # As a password, the token does not follow GitLab's redirect to its storage.
        login = ("gitlab-ci-token", self.job_token)
        try:
            return with_retries(lambda: download("GitLab", self.url, "it", LARGEST_HISTORY, login))
        except NotFound:
            return None

    def upload(self, data: bytes) -> None:
        def attempt() -> None:
            response = request("GitLab", "PUT", self.url, {"JOB-TOKEN": self.job_token}, data)
            cause = f"GitLab answered HTTP {response.status_code}"
            if response.is_server_error:
                raise ForgeError(cause, 0)
            if not response.is_success:
                raise ForgeError(f"{cause}. Its package registry must be on, and allow duplicates")

        with_retries(attempt)
