"""Runs as a Python under a test command starts, which may be as old as 3.7 and lacks whyred.

It hooks each runner, and each manager of environments, as the command imports it. In a scratch
copy, it also sends each import that would come from the checkout, as those of an editable install
do, to the copy instead.
"""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

HERE = os.path.dirname(__file__)
CHECKOUT, COPY = os.environ.get("WHYRED_HOOK_CHECKOUT"), os.environ.get("WHYRED_HOOK_COPY")
OLDEST_PYTEST = (7, 0)
# Once one of these modules has loaded, it is given to this function of ours.
PATCHES = {
    "unittest": "whyred_unittest.patch_unittest",
    "django.test.runner": "whyred_unittest.patch_django",
    "tox.tox_env.api": "whyred_venvs.patch_tox",
    "nox.virtualenv": "whyred_venvs.patch_nox",
    "hatch.cli.application": "whyred_venvs.patch_hatch",
}

AWAITED: dict[str, Callable[[Any], None]] = {}  # Likewise, for `when_loaded`.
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


def find_after(finder: Any, name: str, path: Any, target: Any) -> Any:
    finders = [each for each in sys.meta_path if hasattr(each, "find_spec")]
    later = finders[finders.index(finder) + 1 :]
    return next(filter(None, (each.find_spec(name, path, target) for each in later)), None)


def with_mirrors(path: list[str]) -> list[str]:
    """Put the mirror of an installed build of the project before the folder that holds it."""
    lines = os.environ.get("WHYRED_HOOK_MIRRORS", "").splitlines()
    mirrors = dict(zip(lines[::2], lines[1::2]))  # noqa: B905
    found: list[str] = []
    for entry in path:
        mirror = mirrors.get(os.path.realpath(entry)) if mirrors else ""
        found += [mirror, entry] if mirror else [entry]
    return found


def with_other_packages(path: list[str]) -> list[str]:
    """Replace each folder of packages by those that hold the versions of this experiment."""
    lines = os.environ.get("WHYRED_HOOK_PACKAGES", "").splitlines()
    stand_ins = dict(zip(lines[::2], lines[1::2]))  # noqa: B905
    if not stand_ins:
        return path
    return [
        e for each in path for e in stand_ins.get(os.path.realpath(each), each).split(os.pathsep)
    ]


class Start:
    """How this process began, before a script could change any of it."""

    folder = os.path.realpath("/proc/self/cwd") if os.path.isdir("/proc/self") else os.getcwd()
    environment: Mapping[str, str] = os.environ.copy()
    arguments: tuple[str, ...] = tuple(getattr(sys, "argv", ()))  # Python 3.7 has none yet.
    line: tuple[str, ...] = tuple(getattr(sys, "orig_argv", ()))  # from Python 3.10
    name = repr((folder, line or arguments)) if arguments else ""


class Redirect:
    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        sys.path[:] = (
            [each and in_copy(str(each)) for each in sys.path] if path is None else sys.path
        )
        spec = find_after(cls, name, path, target)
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


class Hooks:
    """Finds our own modules, which are not on the path, and patches those of `PATCHES`."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.startswith("whyred_") and os.path.exists(os.path.join(HERE, name + ".py")):
            return spec_from_file_location(name, os.path.join(HERE, name + ".py"))
        spec = (name in PATCHES or name in AWAITED) and find_after(cls, name, path, target)
        if not (spec and hasattr(spec.loader, "exec_module")):
            return None
        loader, execute = spec.loader, spec.loader.exec_module

        def execute_and_patch(module: Any) -> None:
            loader.exec_module = execute
            execute(module)
            patch(module)
            if name in AWAITED:
                AWAITED.pop(name)(module)

        loader.exec_module = execute_and_patch
        return spec


def when_loaded(name: str, action: Callable[[Any], None]) -> None:
    if name in sys.modules:
        action(sys.modules[name])
    else:
        AWAITED[name] = action


def patch(module: Any) -> None:
    """A runner has taken the variable away by the time that its tests import anything."""
    name: str = module.__name__
    if name in PATCHES and os.environ.get("WHYRED_HOOK_REPORTS"):
        hook, _, function = PATCHES[name].partition(".")
        try:
            getattr(import_module(hook), function)(module)
        except Exception as error:
            step_aside(name.partition(".")[0], repr(error))


def step_aside(tool: str, reason: str) -> None:
    sys.stderr.write(import_module("whyred_log").stepping_aside(tool, reason))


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
                step_aside("pytest", str(error))


def add_plugin(config: dict[str, Any]) -> None:
    version: str = sys.modules["_pytest"].__version__
    if tuple(map(int, version.split(".")[:2])) < OLDEST_PYTEST:
        import_module("whyred_log").mark_as_pending(os.environ["WHYRED_HOOK_REPORTS"])
        raise NotImplementedError("{} is older than {}.{}".format(version, *OLDEST_PYTEST))
    import_module("whyred_pytest")
    config["default_plugins"] += ("whyred_pytest",)


sys.meta_path.insert(0, Hooks)
if COPY:
    sys.path[:] = with_other_packages(with_mirrors([in_copy(each) for each in sys.path]))
    sys.meta_path.insert(0, Redirect)
    import_module("whyred_bytecode").reuse_for_imports()
if os.environ.get("WHYRED_HOOK_DISTURBANCE") and not os.environ.get("WHYRED_HOOK_WARM"):
    import_module("whyred_disturbance").disturb()
if os.environ.get("WHYRED_HOOK_REPORTS"):
    sys.meta_path.insert(0, Plugin)
    if "unittest" in sys.modules:
        patch(sys.modules["unittest"])
    if os.environ.get("WHYRED_HOOK_WARM") and Start.name:
        import_module("whyred_fork").fork_for_each_run(Start.name)
