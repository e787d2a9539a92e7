"""Makes a runner start once for many experiments, by forking before it reads the project.

`sandbox/warm.py` is the other side, and describes the files through which the two talk.
"""

from __future__ import annotations

import gc
import importlib
import os
import signal
import sys
import time
from contextlib import suppress

from whyred_watch import file_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_ADOPT_ORPHANS = 36  # PR_SET_CHILD_SUBREAPER
_POLL = 0.002  # seconds


def list_preloads(file: str, forker: str) -> None:
    """Write who is to fork, and then the loaded modules that are not the project's, in order."""
    names = [
        name
        for name, module in list(sys.modules.items())
        if file_of(module) and not _is_in_project(file_of(module)) and "__main__" not in name
    ]
    with open(file, "w", encoding="utf-8") as stream:
        stream.write("\n".join([forker, *names]))


def fork_for_each_run(forker: str) -> None:
    """Return at once, unless this is the warm runner. Then return only in each forked child."""
    folder = os.environ.get("WHYRED_HOOK_WARM")
    if not folder:
        return
    with open(os.path.join(folder, "preloads"), encoding="utf-8") as stream:
        wanted, *preloads = stream.read().splitlines()
    if wanted != forker:
        return
    del os.environ["WHYRED_HOOK_WARM"]
    if any(_is_in_project(file_of(each)) for each in list(sys.modules.values())):
        _stop(folder, "the project has been loaded already")
    _preload(preloads)
    importlib.import_module("ctypes").CDLL(None).prctl(_ADOPT_ORPHANS, 1, 0, 0, 0)
    disturbances = importlib.import_module("whyred_disturbance")
    here = os.getcwd()
    gc.freeze()  # A collection in a child would otherwise copy every page.
    with open(os.path.join(folder, "requests"), "r+b", buffering=0) as requests:
        _reply(folder, "ready")
        while requests.read(1):
            child = os.fork()
            if not child:
                break
            status = _finish(child)
            if _has_children():
                _stop(folder, f"{status} alive")
            _reply(folder, str(status))
    os.setpgid(0, 0)
    os.chdir(here)
    importlib.invalidate_caches()
    disturbances.disturb_as_planned()


def refuse_to_fork() -> None:
    """A runner that is about to run the tests in question calls this, in case none has forked."""
    if os.environ.get("WHYRED_HOOK_WARM"):
        _stop(os.environ["WHYRED_HOOK_WARM"], "it is too late to fork")


class _KeepProjectOut:
    """A library may import the project, as Django does its settings. That must wait for a fork."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        later = [each for each in sys.meta_path if each is not cls and hasattr(each, "find_spec")]
        spec = next(filter(None, (each.find_spec(name, path, target) for each in later)), None)
        places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
        if any(map(_is_in_project, places)):
            raise ImportError(name)
        return spec


def _preload(names: list[str]) -> None:
    sys.meta_path.insert(0, _KeepProjectOut)
    failed: list[str] = []
    for name in names:
        try:
            if not name.startswith(tuple(failed)):
                importlib.import_module(name)
        except BaseException:
            failed.append(name + ".")
    sys.meta_path.remove(_KeepProjectOut)
    # pytest would warn that it can no longer rewrite the plugins' own assertions.
    rewrite: Any = sys.modules.get("_pytest.assertion.rewrite")
    if rewrite:
        rewrite.AssertionRewritingHook._warn_already_imported = _say_nothing
    sys.stdout.flush()
    sys.stderr.flush()


def _say_nothing(*_: object) -> None:
    pass


def _finish(child: int) -> int:
    """Wait until the child has ended or reported, end its processes, and return its status."""
    ended = status = 0
    while not ended and not os.path.exists(os.environ["WHYRED_HOOK_END"]):
        time.sleep(_POLL)
        ended, status = os.waitpid(child, os.WNOHANG)
    with suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-child, 0)
    return 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)


def _has_children() -> bool:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
        return True
    return False


def _reply(folder: str, words: str) -> None:
    with open(os.path.join(folder, "draft"), "w", encoding="ascii") as stream:
        stream.write(words)
    os.replace(os.path.join(folder, "draft"), os.path.join(folder, "reply"))


def _stop(folder: str, words: str) -> NoReturn:
    """Wait to be killed, since ending would start the command's next step."""
    _reply(folder, words)
    while True:
        time.sleep(3600)


def _is_in_project(path: str) -> bool:
    """An environment inside the copy is a link that leads out of it."""
    copy = os.environ["WHYRED_HOOK_COPY"] + os.sep
    is_near = path.startswith(copy) or (os.path.exists(path) and not os.path.isabs(path))
    return is_near and os.path.realpath(path).startswith(copy)
