"""Everything that starts another program."""
import subprocess
from collections import namedtuple

from .config import settings

HookResult = namedtuple("HookResult", "status lines")


class ArchiveError(RuntimeError):
    pass


def run_hook(argv, timeout=None):
    timeout = timeout or settings().hook_timeout
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=timeout)
    return HookResult(done.returncode, done.stdout.splitlines())


def archive(path, folder):
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / (path.name + ".xz")
    with target.open("wb") as out:
        done = subprocess.run(["xz", "-c", str(path)], stdout=out, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        target.unlink()
        raise ArchiveError(f"{path.name}: {done.stderr.strip()}")
    path.unlink()
    return target
