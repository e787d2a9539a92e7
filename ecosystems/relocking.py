"""Knows the command that brings each kind of lock file up to date with its manifest."""

import posixpath

from ..checkout.files import Checkout

_COMMANDS = {
    "package.json": {
        "package-lock.json": "npm install",
        "npm-shrinkwrap.json": "npm install",
        "pnpm-lock.yaml": "pnpm install --no-frozen-lockfile",
        "yarn.lock": "yarn install",
        "bun.lock": "bun install",
    },
    "pyproject.toml": {"uv.lock": "uv lock", "poetry.lock": "poetry lock", "pdm.lock": "pdm lock"},
    "Pipfile": {"Pipfile.lock": "pipenv lock"},
}


def locks_of(manifest: str, checkout: Checkout) -> dict[str, str]:
    """Maps the nearest lock files to their commands. A workspace keeps them in a folder above."""
    folder, name = posixpath.split(manifest)
    while True:
        paths = {posixpath.join(folder, k): v for k, v in _COMMANDS.get(name, {}).items()}
        found = {path: command for path, command in paths.items() if path in checkout.files}
        if found or folder in ("", "/"):
            return found
        folder = posixpath.dirname(folder)
