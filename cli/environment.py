"""What the process's environment says."""

import os

from ..budget.wire import Endpoint
from ..stages.shared.text.secrets import among

_SHORTEST_KEY = 6  # A local server takes any key, such as "none".


def secrets() -> list[str]:
    keys = [each.key for each in endpoints().values() if len(each.key) >= _SHORTEST_KEY]
    return [*keys, *among(os.environ)]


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
