"""Takes from a thread and its children the right to write, except in some places."""

import os
import struct
from collections.abc import Iterable

from . import kernel

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_FOR_VERSION = _PATH_BENEATH = 1
_WRITE_FILE = 1 << 1
_CHANGE_FOLDER = 0x1FF << 4  # to remove from it, and to make each kind of file in it
_MOVE_BETWEEN_FOLDERS = 1 << 13  # from version 2
_TRUNCATE = 1 << 14  # from version 3
_SCOPE_SIGNALS = 1 << 1  # from version 6


def version() -> int:
    """Returns the version of the kernel's Landlock. Raises OSError if it has none."""
    return kernel.call(_CREATE_RULESET, None, 0, _ASK_FOR_VERSION)


def restrict_writing(writable: Iterable[str]) -> None:
    """Leaves only these files and folders writable, and only the thread's descendants killable."""
    known = version()
    on_files = _WRITE_FILE | (_TRUNCATE if known >= 3 else 0)
    on_folders = on_files | _CHANGE_FOLDER | (_MOVE_BETWEEN_FOLDERS if known >= 2 else 0)
    handled = struct.pack("=QQQ", on_folders, 0, _SCOPE_SIGNALS if known >= 6 else 0)
    ruleset = kernel.call(_CREATE_RULESET, handled, len(handled), 0)
    for path in filter(os.path.exists, writable):
        place = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", on_folders if os.path.isdir(path) else on_files, place)
        kernel.call(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
        os.close(place)
    kernel.call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
