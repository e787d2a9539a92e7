"""Lets an experiment use the bytecode that installed modules already have.

Experiments write bytecode into a folder of their own. Python would then look nowhere else, and
compile every library anew. It checks each file against its source, wherever that file came from.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def reuse_for_imports() -> None:
    loader: Any = SourceFileLoader
    get_data = loader.get_data

    def get_usual_data(self: Any, path: str) -> bytes:
        is_bytecode = isinstance(path, str) and path.endswith(".pyc")  # pyright: ignore[reportUnnecessaryIsInstance]
        return get_data(self, _existing(self.path, path) if is_bytecode else path)

    loader.get_data = get_usual_data


def reuse_for_plugins() -> None:
    """pytest keeps bytecode of its own for its plugins, whose assertions it rewrites."""
    rewrite: Any = sys.modules["_pytest.assertion.rewrite"]
    read = rewrite._read_pyc

    def read_usual(source: Any, cached: Any, *more: Any) -> Any:
        return read(source, _existing(str(source), str(cached)), *more)

    rewrite._read_pyc = read_usual


def _existing(source: str, cached: str) -> str:
    usual = os.path.join(os.path.dirname(source), "__pycache__", os.path.basename(cached))
    return cached if os.path.exists(cached) else usual
