"""Languages: a file each, listed here. Where two could claim a line of text, the first does."""

import re
from collections.abc import Callable
from functools import lru_cache

from .dotnet import Dotnet
from .go import Go
from .java import Java
from .javascript import JavaScript
from .jvm import Jvm
from .language import Language
from .others import Dart, Elixir, Others
from .php import Php
from .python import Python
from .ruby import Ruby
from .rust import Rust

LANGUAGES = (
    Python(),
    JavaScript(),
    Java(),
    Jvm(),
    Go(),
    Ruby(),
    Php(),
    Rust(),
    Dotnet(),
    Elixir(),
    Dart(),
    Others(),
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_UNKNOWN = Language()


@lru_cache(maxsize=4096)  # It is asked for each frame of each stack.
def language_of(path: str) -> Language:
    return _BY_SUFFIX.get(path[path.rfind(".") :], _UNKNOWN)


def in_any_language(part: Callable[[Language], str], *common: str) -> re.Pattern[str]:
    """One pattern for what each language has for `part`, and for what is `common` to all."""
    return re.compile("|".join(filter(None, (*map(part, LANGUAGES), *common))))
