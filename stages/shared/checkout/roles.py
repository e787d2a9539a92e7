"""What a file is for, and whether we may read it, told from its path."""

import re
from functools import lru_cache

from ....schemas.change import Role

_SENSITIVE = re.compile(
    r"(?:^|/)(?:\.(?:git|ssh|aws|gnupg|kube|docker)/|\.?secrets?/(?!.*\.(?:py|[jt]sx?|go|java)$)"
    r"|(?:\.env(?:rc|[._-][^/]*)?|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|kubeconfig|\.?(?:credentials|secrets?)"
    r"|[^/]*(?:credential|secret|service[_-]?account)[^/]*"
    r"\.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|properties))$)"
    r"|\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfvars|tfstate)"
    r"(?:\.(?:json|backup|bak|old|orig))?$",
    re.IGNORECASE,
)
_LOCK = re.compile(
    r"(?:^|/)(?:[^/]*[.-]lock(?:\.json|\.ya?ml|file)?|npm-shrinkwrap\.json|go\.sum)$"
)
_TEST_NAME = re.compile(
    r"(?:^|/)(?:test_[^/]*\.py|tests\.py|conftest\.py)$|[._](?:test|spec|cy|e2e)\.\w+$"
    r"|(?:Tests?|IT|Spec)\.(?:java|kt|scala|cs|php|swift)$"
)
_ROLES = (
    (
        Role.DEPENDENCIES,
        _LOCK.pattern + r"|(?:^|/)(?:(?:requirements|constraints)[\w./-]*\.(?:txt|in)|package\.json"
        r"|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|Gemfile|go\.mod|Cargo\.toml|pom\.xml"
        r"|build\.gradle(?:\.kts)?|environment\.ya?ml)$",
    ),
    (
        Role.SETUP,
        r"^\.(?:github/(?:workflows|actions)|circleci|buildkite|devcontainer|ci)/|^ci/"
        r"|(?:^|/)(?:\.gitlab-ci\.yml|azure-pipelines\.yml|Jenkinsfile|Makefile|[^/]*Dockerfile[^/]*"
        r"|(?:docker-)?compose[\w.-]*\.ya?ml|(?:tox|pytest)\.ini|noxfile\.py|\.nvmrc"
        r"|\.(?:python-version|node-version|tool-versions)"
        r"|(?:playwright|vitest|jest|cypress|babel)\.config\.\w+)$",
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


def is_lock_file(path: str) -> bool:
    return bool(_LOCK.search(path))


def is_sensitive(path: str) -> bool:
    return bool(_SENSITIVE.search(path))


def is_changelog(path: str) -> bool:
    return bool(re.search(r"(?i)change|history|news|release|upgrad|migrat", path))
