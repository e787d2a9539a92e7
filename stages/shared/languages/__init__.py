"""Languages: a file each, listed here. Where two could claim a line of text, the first does."""

import re
from collections.abc import Callable

from .go import Go
from .javascript import JavaScript
from .jvm import Jvm
from .language import Language
from .others import Others
from .python import Python

LANGUAGES = (Python(), JavaScript(), Jvm(), Go(), Others())
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
_UNKNOWN = Language()


def language_of(path: str) -> Language:
    return _BY_SUFFIX.get(path[path.rfind(".") :], _UNKNOWN)


def in_any_language(part: Callable[[Language], str], *common: str) -> re.Pattern[str]:
    """One pattern for what each language has for `part`, and for what is `common` to all."""
    return re.compile("|".join(filter(None, (*map(part, LANGUAGES), *common))))
