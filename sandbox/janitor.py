"""A temporary folder that nothing outlives, even if whyred is killed.

Processes are known by a variable that they inherit, since a server or a browser may leave its
process group. Run as a script, this file waits for whyred to end, and then cleans up after it.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

MARK = "WHYRED_HOOK_OWNER"


@contextmanager
def workplace() -> Generator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="whyred-")).resolve()
    try:
        janitor = subprocess.Popen(
            [sys.executable, "-P", "-B", __file__, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError:
        remove_folder(folder)
        raise
    with janitor:
        try:
            yield folder
        finally:
            remove_folder(folder)
            janitor.kill()


def end_processes(folder: Path) -> None:
    """Kills each process whose `MARK` names a place in this folder, and its descendants."""
    import psutil  # Slow to import, and a green run never needs it.

    def marked() -> list[psutil.Process]:
        found: list[psutil.Process] = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if Path(process.environ().get(MARK, "")).is_relative_to(folder):
                    found += [process, *process.children(recursive=True)]
        return found

    for _ in range(10):  # One may start another while we look.
        if not (processes := marked()):
            return
        for process in processes:
            with suppress(psutil.Error):
                process.kill()


def remove_folder(folder: Path) -> None:
    """Removes it with all that it holds. No link is followed."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():  # A test left a folder that can't be written.
        for each in folder.rglob("*"):
            with suppress(OSError):
                if each.is_dir() and not each.is_symlink():
                    each.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()
    try:
        end_processes(Path(sys.argv[1]))
    finally:
        remove_folder(Path(sys.argv[1]))
