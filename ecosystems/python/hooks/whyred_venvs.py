"""Carries the hooks through tox, nox and Hatch, into the virtual environments that they manage.

In an experiment they build and install nothing. They get the environments of the first run, in
which `ecosystems/venvs.py` has put the copy's code before the installed build of the project.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from functools import wraps
from importlib import import_module

from whyred_imports import CHECKOUT, COPY, Start, step_aside
from whyred_launch import program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    # Gives the words that build an environment of this name, and those that run a command in it.
    Commands = Callable[[str], tuple[list[str], list[str]]]

_INSTALL = re.compile(
    r"(?:(?:python|pypy)[\d.]* (?:-\w+ )*?-\w*m )?"
    r"(?:(?:uv )?pip[\d.]* (?:-\S+ )*(?:install|uninstall|sync)"
    r"|(?:uv|poetry|pdm|pipenv|flit|conda|mamba|micromamba) (?:install|sync))(?: |$)"
)
_SCRATCH = ("log", "tmp")  # tox empties these folders of an environment at each start.
# The sandbox sets these. An experiment must not lose them to the manager.
_SANDBOX = "HOME TMPDIR PYTHONPYCACHEPREFIX PYTHONDONTWRITEBYTECODE PIP_DRY_RUN UV_NO_SYNC"


def patch_tox(api: Any) -> None:
    def commands(name: str) -> tuple[list[str], list[str]]:
        options = _given("-c", "--conf", "--workdir", "--root", are_paths=True)
        options += [*_given("-x", "--override"), "-e", name]
        return [*_start("tox"), *options, "--notest"], [*_start("tox"), "exec", *options, "--"]

    def set_up(venv: Any) -> None:
        venv._platform_check()
        if not _borrow(str(venv.env_dir)):
            return build(venv)
        for folder in (venv.env_log_dir, venv.env_tmp_dir, venv.core["temp_dir"]):
            os.makedirs(folder, exist_ok=True)
        venv._paths = venv.prepend_env_var_path()
        return None

    _carry_hooks("tox", "TOX_ENV_NAME", commands)
    build = api.ToxEnv.setup
    if COPY:
        api.ToxEnv.setup = set_up
        # virtualenv locks its cache by the real path, which an experiment may not write.
        own = os.path.dirname(os.environ["WHYRED_HOOK_PLAN"])
        os.environ["VIRTUALENV_OVERRIDE_APP_DATA"] = os.path.join(own, "virtualenv")


def patch_nox(virtualenv: Any) -> None:
    def commands(name: str) -> tuple[list[str], list[str]]:
        options = _given("-f", "--noxfile", are_paths=True)
        if not options and os.getcwd() != Start.folder:
            options = ["-f", os.path.join(Start.folder, "noxfile.py")]
        options += _given("--envdir", "-db", "-fb", "-P", "--force-python")
        return [*_start("nox"), *options, "-rs", name, "--install-only"], []

    def reusing(create: Any) -> Any:
        def create_if_absent(venv: Any) -> bool:
            return not _borrow(venv.location) and create(venv)

        return create_if_absent

    _carry_hooks("nox", "NOX_CURRENT_SESSION", commands)
    for kind in (virtualenv.VirtualEnv, virtualenv.CondaEnv) if COPY else ():
        kind.create = reusing(kind.create)


def patch_hatch(application: Any) -> None:
    _carry_hooks(
        "hatch", "HATCH_ENV_ACTIVE", lambda name: ([], [*_start("hatch"), "-e", name, "run"])
    )
    if not COPY:
        return
    # Hatch names a project's environments by a hash of its path.
    path: Any = import_module("hatch.utils.fs").Path
    hash_of = path.long_id.func

    def original_hash(self: Any) -> str:
        return hash_of(path(_in_checkout(str(self))))

    def unless_built(prepare: Any) -> Any:
        def prepare_if_absent(self: Any, venv: Any, *args: Any, **kwargs: Any) -> None:
            if not _borrow(str(getattr(venv, "virtual_env_path", ""))):
                prepare(self, venv, *args, **kwargs)

        return prepare_if_absent

    path.long_id = property(original_hash)
    for owner in (application.Application, import_module("hatch.project.core").Project):
        if hasattr(owner, "prepare_environment"):
            owner.prepare_environment = unless_built(owner.prepare_environment)


def _carry_hooks(manager: str, variable: str, commands: Commands) -> None:
    """Give the hooks to each process that the manager starts with `variable` set."""
    start: Any = subprocess.Popen.__init__  # pyright: ignore[reportUnknownMemberType]

    @wraps(start)
    def start_with_hooks(self: Any, args: Any, *more: Any, **options: Any) -> None:
        try:
            given = dict(os.environ if options.get("env") is None else options["env"])
            if given.get(variable, "") not in ("", Start.environment.get(variable)):
                folder = str(options.get("cwd") or os.getcwd())
                note = _way_in(given, folder, *commands(given[variable]))
                ours = {"WHYRED_HOOK_VENV": given[variable], "WHYRED_HOOK_WAY_IN": note}
                options["env"] = {**given, **_hooks_for(given), **ours}
                args = ["true"] if COPY and _installs(args) else args
        except Exception as error:
            step_aside(manager, repr(error))
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = start_with_hooks


def _hooks_for(given: dict[str, str]) -> dict[str, str]:
    """Our own variables, as they were before the manager dropped or replaced them."""
    outer = Start.environment
    forced = f"{_SANDBOX} {outer.get('WHYRED_HOOK_FORCED', '')}".split() if COPY else []
    ours = {k: v for k, v in outer.items() if k.startswith("WHYRED_HOOK_") or k in forced}
    if "HOME" in ours and given.get("HOME", ours["HOME"]) != ours["HOME"]:
        del ours["HOME"]  # The project has chosen one of its own.
    here = os.path.dirname(__file__)
    own = [each for each in given.get("PYTHONPATH", "").split(os.pathsep) if each != here]
    ours["PYTHONPATH"] = os.pathsep.join([here, *own] if any(own) else [here])
    return ours


def _way_in(given: dict[str, str], folder: str, prepare: list[str], enter: list[str]) -> str:
    """The note from which `whyred_launch.py` makes a command that runs in this environment."""
    sets = [name for name, value in given.items() if Start.environment.get(name) != value]
    return json.dumps(
        {
            "home": Start.folder,
            "folder": folder,
            "path": given["VIRTUAL_ENV"] if "VIRTUAL_ENV" in sets else "",
            "sets": sets,
            "prepare": prepare,
            "enter": enter,
        }
    )


def _start(manager: str) -> list[str]:
    is_module = sys.argv[0].endswith("__main__.py")
    outer = {k: v for k, v in Start.environment.items() if k != "WHYRED_HOOK_WAY_IN"}
    return program(["python", "-m", manager] if is_module else [manager], outer, Start.folder)


def _given(*options: str, are_paths: bool = False) -> list[str]:
    """These options of the manager's own command line, each with its value."""
    words: list[str] = []
    for word in sys.argv[1 : [*sys.argv, "--"].index("--")]:
        words += word.split("=", 1) if word.startswith("--") else [word]
    found: list[str] = []
    for option, value in zip(words, words[1:]):  # noqa: B905, RUF007
        if option in options:
            found += [option, os.path.join(Start.folder, value) if are_paths else value]
    return found


def _installs(command: str | Sequence[Any]) -> bool:
    """A line for a shell may do more than install, so it is left to the dry run."""
    if isinstance(command, str):
        return False
    return bool(_INSTALL.match(" ".join([os.path.basename(command[0]), *map(str, command[1:])])))


def _in_checkout(path: str) -> str:
    is_in_copy = COPY and CHECKOUT and (path + os.sep).startswith(COPY + os.sep)
    return f"{CHECKOUT}{path[len(COPY or '') :]}" if is_in_copy else path


def _borrow(folder: str) -> bool:
    """Make the first run's environment appear in this folder. False if that run built none."""
    original = _in_checkout(folder)
    names = os.listdir(original) if os.path.isdir(original) else []
    if not {"pyvenv.cfg", "conda-meta"}.intersection(names):
        return False
    os.makedirs(folder, exist_ok=True)
    for name in names:
        source, link = os.path.join(original, name), os.path.join(folder, name)
        is_part = name == "pyvenv.cfg" or (os.path.isdir(source) and name not in _SCRATCH)
        if is_part and not os.path.lexists(link):
            os.symlink(source, link)
    return True
