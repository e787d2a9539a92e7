"""What the process's environment says."""

import os
import re

from ..budget.wire import Endpoint

_SECRET_VARIABLE = re.compile(r"(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$")
_SHORTEST_SECRET = 10  # Below it lie words such as "postgres", which tests also say in the open.
_SHORTEST_KEY = 6  # A local server takes any key, such as "none".


def secrets() -> list[str]:
    values = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name.upper()))
    lines = (line.strip() for value in values for line in value.splitlines())
    keys = [each.key for each in endpoints().values() if len(each.key) >= _SHORTEST_KEY]
    return keys + [line for line in lines if len(line) >= _SHORTEST_SECRET]


def endpoints() -> dict[str, Endpoint]:
    """An OpenAI key counts only beside a base URL, since builds hold one for their own tests."""
    found = (
        Endpoint(
            "anthropic",
            variable("ANTHROPIC_BASE_URL") or "https://api.anthropic.com",
            variable("ANTHROPIC_API_KEY"),
        ),
        Endpoint(
            "openrouter",
            variable("OPENROUTER_BASE_URL") or "https://openrouter.ai/api/v1",
            variable("OPENROUTER_API_KEY"),
        ),
        Endpoint("openai", variable("OPENAI_BASE_URL"), variable("OPENAI_API_KEY")),
    )
    return {each.api: each for each in found if each.url and each.key}


def forget_repository() -> None:
    """A git hook sets these, and they would point every git that we start at the hook's files."""
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        os.environ.pop(name, None)


def everything() -> dict[str, str]:
    return dict(os.environ)


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()
