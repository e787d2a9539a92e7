"""Runs as a Python under a test command starts, which may be as old as 3.7 and lacks whyred.

It gives pytest our plugin. In a scratch copy, it also sends each import that would come from the
checkout, as those of an editable install do, to the copy instead.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HERE = os.path.dirname(__file__)
CHECKOUT, COPY = os.environ.get("WHYRED_HOOK_CHECKOUT"), os.environ.get("WHYRED_HOOK_COPY")
OLDEST_PYTEST = (7, 0)

KNOWN: dict[str, str] = {}  # Each import asks about every entry of the path.


def in_copy(path: str) -> str:
    if not os.path.isabs(path):
        return path
    return KNOWN.get(path) or KNOWN.setdefault(path, find_in_copy(path))


def find_in_copy(path: str) -> str:
    real = os.path.realpath(path)
    is_ours = CHECKOUT and (real + os.sep).startswith(CHECKOUT + os.sep)
    is_installed = real.startswith((sys.prefix + os.sep, sys.base_prefix + os.sep))
    is_installed = is_installed and not (CHECKOUT or "").startswith(sys.prefix + os.sep)
    if not (CHECKOUT and COPY and is_ours) or is_installed or "site-packages" in real:
        return path
    return COPY + real[len(CHECKOUT) :]


class Redirect:
    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        sys.path[:] = (
            [each and in_copy(str(each)) for each in sys.path] if path is None else sys.path
        )
        finders = [each for each in sys.meta_path if hasattr(each, "find_spec")]
        later = finders[finders.index(cls) + 1 :]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in later)), None)
        if spec is None or not spec.origin or not spec.has_location:
            folders = list((spec and spec.submodule_search_locations) or ())
            if spec and folders != [in_copy(each) for each in folders]:
                spec.submodule_search_locations = [in_copy(each) for each in folders]
            return spec
        if in_copy(spec.origin) == spec.origin:
            return spec
        if not os.path.exists(in_copy(spec.origin)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec_from_file_location(name, in_copy(spec.origin))


class Plugin:
    """Adds the plugin as pytest loads. `PYTEST_PLUGINS` would fail where the path is reset."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> None:
        config = sys.modules.get("_pytest.config")
        if config and hasattr(config, "default_plugins") and cls in sys.meta_path:
            # The import in progress is still going through the old list.
            sys.meta_path = [each for each in sys.meta_path if each is not cls]
            try:
                add_plugin(vars(config))
            except Exception as error:
                sys.stderr.write(load("whyred_log").stepping_aside(str(error)))


def add_plugin(config: dict[str, Any]) -> None:
    log = load("whyred_log")
    version: str = sys.modules["_pytest"].__version__
    if tuple(map(int, version.split(".")[:2])) < OLDEST_PYTEST:
        log.mark_as_pending(os.environ["WHYRED_HOOK_REPORTS"])
        raise NotImplementedError("{} is older than {}.{}".format(version, *OLDEST_PYTEST))
    for name in (
        "whyred_bytecode",
        "whyred_end",
        "whyred_environment",
        "whyred_fork",
        "whyred_pytest",
    ):
        load(name)
    config["default_plugins"] += ("whyred_pytest",)


def load(name: str) -> Any:
    """Import a file beside this one, which is not on the path."""
    spec: Any = spec_from_file_location(name, os.path.join(HERE, name + ".py"))
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if COPY:
    sys.path[:] = [in_copy(each) for each in sys.path]
    sys.meta_path.insert(0, Redirect)
    load("whyred_bytecode").reuse_for_imports()
if os.environ.get("WHYRED_HOOK_REPORTS"):
    sys.meta_path.insert(0, Plugin)
