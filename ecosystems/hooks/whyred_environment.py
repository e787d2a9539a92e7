"""Takes out of the environment what only served to reach the runner, before the tests see it."""

from __future__ import annotations

import json
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_COERCED = ("C.UTF-8", "C.utf8", "UTF-8")


def step_out() -> dict[str, str]:
    """Change this process's environment, and return the former values.

    An experiment keeps all but the folder for reports, since its subprocesses must find the copy.
    So does a disturbed run. Either way, a runner that the tests start does not report.
    """
    former = {"WHYRED_HOOK_REPORTS": os.environ.pop("WHYRED_HOOK_REPORTS", "")}
    if "WHYRED_HOOK_PLAN" in os.environ or "WHYRED_HOOK_DISTURBANCE" in os.environ:
        return former
    additions: dict[str, list[str]] = json.loads(os.environ.get("WHYRED_HOOK_ADDITIONS", "{}"))
    for name, value in list(os.environ.items()):
        if name.startswith("WHYRED_HOOK_"):
            former[name] = os.environ.pop(name)
        elif name in additions and re.search(additions[name][0], value):
            pattern, original = additions[name]
            former[name] = os.environ.pop(name)
            own = original.join(re.split(pattern, value))
            if own:
                os.environ[name] = own
    return former


def without_coerced_locale(environment: Mapping[str, str]) -> dict[str, str]:
    """Python sets `LC_CTYPE` as it starts in the C locale. Linux can tell what it was before."""
    if environment.get("LC_CTYPE") not in _COERCED or not os.path.exists("/proc/self/environ"):
        return dict(environment)
    with open("/proc/self/environ", "rb") as stream:
        first = re.search(rb"(?:^|\0)LC_CTYPE=([^\0]*)", stream.read())
    others = {name: value for name, value in environment.items() if name != "LC_CTYPE"}
    return {**others, "LC_CTYPE": os.fsdecode(first.group(1))} if first else others
