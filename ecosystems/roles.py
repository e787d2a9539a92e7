"""What a file is for, told from its path."""

import re
from functools import lru_cache

from ..schemas.change import Role
from .languages import in_any_language
from .runners import in_any_runner


def _named(*patterns: re.Pattern[str]) -> str:
    return rf"(?:^|/)(?:{'|'.join(each.pattern for each in patterns)})$"


_LOCK = _named(
    in_any_language(lambda each: each.lock_files, r"[^/]*[.-]lock(?:\.json|\.ya?ml|file)?")
)
_TEST_NAME = in_any_language(lambda each: each.test_files, r"[._](?:test|spec|cy|e2e)\.\w+$")
_WORKFLOW = (
    r"^\.(?:github/(?:workflows|actions)|circleci|buildkite|ci)/|^ci/"
    r"|(?:^|/)(?:\.gitlab-ci\.yml|azure-pipelines\.yml|Jenkinsfile)$"
)
_OTHER_WORKFLOW = (
    r"^\.(?:gitlab|gitea|forgejo|woodpecker)/"
    r"|(?:^|/)(?:action|\.travis|\.drone|\.?appveyor|bitbucket-pipelines|.*\.gitlab-ci)\.ya?ml$"
)
_SETUP_FILES = r"Makefile|[^/]*Dockerfile[^/]*|(?:docker-)?compose[\w.-]*\.ya?ml|\.tool-versions"
_ROLES = (
    (Role.DEPENDENCIES, f"{_LOCK}|{_named(in_any_language(lambda each: each.manifests))}"),
    (
        Role.SETUP,
        rf"{_WORKFLOW}|^\.devcontainer/|"
        + _named(
            in_any_language(lambda each: each.setup_files, _SETUP_FILES),
            in_any_runner(lambda each: each.config_files),
        ),
    ),
    (
        Role.TEST,
        _TEST_NAME.pattern + r"|(?:^|/)(?:tests?|specs?|e2e|cypress|testdata"
        r"|__(?:tests|mocks|snapshots)__)/",
    ),
    (
        Role.DOCS,
        r"\.(?:md|mdx|rst|adoc)$|^docs?/|(?:^|/)(?:README|CHANGE(?:S|LOG)|HISTORY|NEWS)[^/]*$",
    ),
)


@lru_cache(maxsize=8192)
def role_of(path: str) -> Role:
    return next((role for role, pattern in _ROLES if re.search(pattern, path)), Role.PRODUCT)


@lru_cache(maxsize=8192)
def named_as_test(path: str) -> bool:
    """By the file's own name, since the folders of another machine's path say nothing."""
    return bool(_TEST_NAME.search(path))


def is_workflow(path: str) -> bool:
    return bool(re.search(f"{_WORKFLOW}|{_OTHER_WORKFLOW}", path, re.IGNORECASE))


def is_lock_file(path: str) -> bool:
    return bool(re.search(_LOCK, path))
