"""Tells the files of the system and of installed tools from data, which a change may have made."""

import os
import re
from pathlib import Path

_SYSTEM = r"^/(?:usr|lib\w*|s?bin|etc|opt|dev|run|nix|snap|var/(?:cache/fontconfig|lib/dbus))/"
_PACKAGES = r"/(?:site-packages|dist-packages|node_modules|lib/python\d\.\d+t?|pkg/mod)/"
_INTERPRETERS = r"/(?:pyvenv\.cfg|libpython[^/]*|bin/(?:python[\d.]*|node))$"
_SETTINGS = r"/\.(?:git(?:config|ignore)|npmrc|yarnrc(?:\.yml)?|bashrc|profile|tool-versions)$"
_MANAGERS = r"/\.(?:git|pyenv|nvm|volta|asdf|sdkman|rustup|cargo|m2|gradle|npm|yarn|bun|pki|fonts)/"
_CACHES = (
    r"/(?:__pycache__|go-build|ms-playwright)/"
    r"|/\.(?:cache|config|local/share|local/state)/"
    r"(?:git|go|uv|pip|pypoetry|hatch|node|pnpm|yarn|mise|fontconfig|fonts|chromium|google-chrome"
    r"|dconf|pki|pre-commit|mesa_shader_cache\w*)/"
)
# These only list tests. What a test itself stores in that cache is data.
_LISTS_OF_TESTS = r"/\.pytest_cache/v/cache/(?:lastfailed|nodeids|stepwise)$"

# A tool's own cache is keyed by content, so it is sound even where the first run filled it.
TOOL_DATA = re.compile("|".join((_SETTINGS, _MANAGERS, _CACHES, _LISTS_OF_TESTS)))
INSTALLED = re.compile("|".join((_SYSTEM, _PACKAGES, _INTERPRETERS, TOOL_DATA.pattern)))


def is_installed(path: str) -> bool:
    """A program of a virtual environment counts, even where that is not on the PATH."""
    folder = Path(path).parent
    is_program = folder.name == "bin" and folder.with_name("pyvenv.cfg").exists()
    return is_program or bool(INSTALLED.search(path)) or _is_of_conda(folder)


def _is_of_conda(folder: Path) -> bool:
    """A conda environment brings its own system libraries, certificates and time zones."""
    return any(os.access(each / "conda-meta", os.F_OK) for each in folder.parents)
