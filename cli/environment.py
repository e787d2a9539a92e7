"""What the process's environment says."""

import os

from ..budget.wire import Endpoint
from ..plumbing.secrets import among

_SHORTEST_KEY = 6  # A local server takes any key, such as "none".
_OWN = "WHYRED_"
# Each such variable has a twin that starts with `WHYRED_`, which wins and which no test ever sees.
_TWINNED = ("_API_KEY", "_TOKEN", "_BASE_URL")


def secrets() -> list[str]:
    keys = [each.key for each in endpoints().values()]
    keys += (variable(name) for name in os.environ if _is_own(name) and not name.endswith("_URL"))
    return [*(key for key in keys if len(key) >= _SHORTEST_KEY), *among(os.environ)]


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
    """The variables that the user's code may see: all but whyred's own keys and servers."""
    return {name: value for name, value in os.environ.items() if not _is_own(name)}


def has_own(name: str) -> bool:
    """Whether whyred has a value of its own, so that the plain variable is only the tests'."""
    return name.endswith(_TWINNED) and bool(os.environ.get(_OWN + name, "").strip())


def variable(name: str) -> str:
    return os.environ.get(_OWN + name if has_own(name) else name, "").strip()


def _is_own(name: str) -> bool:
    return name.startswith(_OWN) and name.endswith(_TWINNED)
