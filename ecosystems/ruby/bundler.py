"""Bundler, through which Ruby's runners start where a project has it."""

import posixpath

from ..homes import nearest_with
from ..runner import Target

GEMFILES = ("Gemfile", "gems.rb")


def bundled(target: Target, *words: str) -> list[str]:
    gemfile = nearest_with(
        target.checkout, posixpath.join(target.launch.folder, GEMFILES[0]), *GEMFILES
    )
    return [*words] if gemfile is None else ["bundle", "exec", *words]
