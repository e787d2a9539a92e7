"""Lists the languages. Where two could claim a line of text, the first does.

They are loaded by name, because an ecosystem's runners and readers use this registry in turn.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from pkgutil import resolve_name

from .language import Language

_CLASSES = (
    "python.language:Python",
    "javascript.language:JavaScript",
    "jvm.java:Java",
    "jvm.language:Jvm",
    "go.language:Go",
    "ruby.language:Ruby",
    "php.language:Php",
    "rust.language:Rust",
    "dotnet.language:Dotnet",
    "other_languages:Elixir",
    "other_languages:Dart",
    "other_languages:Others",
)
LANGUAGES: tuple[Language, ...] = tuple(
    resolve_name(f"{__package__}.{name}")() for name in _CLASSES
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_UNKNOWN = Language()


@lru_cache(maxsize=4096)  # It is asked for each frame of each stack.
def language_of(path: str) -> Language:
    return _BY_SUFFIX.get(path[path.rfind(".") :], _UNKNOWN)


def in_any_language(part: Callable[[Language], str], *common: str) -> re.Pattern[str]:
    """One pattern for what each language has for `part`, and for what is `common` to all."""
    return re.compile("|".join(filter(None, (*map(part, LANGUAGES), *common))))
