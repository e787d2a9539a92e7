"""Tells secrets from ordinary text: by a vendor's prefix, or by a name and how its value looks.

Every quantifier that could backtrack is bounded or possessive, so the time is linear.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from urllib.parse import quote, unquote

REDACTED = "[redacted]"
Notice = Callable[[str], object]  # is told each value that a rule hides

# What vendors put before their tokens. The facts are those of gitleaks' default rules.
_PREFIXES = (
    r"gh[pousr]_|github_pat_|gl(?:pat|ptt|cbt|dt|ffct|ft|imt|agent|oas|rt|soat)-|GR1348941"
    r"|npm_|pypi-|rubygems_|CLOJARS_|AKCp|cmVmd|hf_|api_org_|sk-|pplx-|[sr]k_(?:live|test|prod)_"
    r"|whsec_|sq0atp-|shp(?:at|ca|pa|ss)_|xox[abeoprs]-|xapp-|SG\.|xkeysib-|AIza|ABSK|LTAI"
    r"|do[opr]_v1_|HRKU-|fo1_|dapi|pscale_(?:tkn|oauth|pw)_|hv[bs]\.|dp\.pt\.|ops_eyJ|pul-"
    r"|AGE-SECRET-KEY-|sha256~|glc_|glsa_|sntry[su]_|lin_api_|ntn_|PMAK-|sgp_"
)
_PASSWORD = r"pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd)(?![a-z_])|secret"
_TOKEN = (
    r"token|credentials?|(?<![a-z])auth"
    r"|(?:api|access|private|signing|account|encryption|master|license|client|app)[_-]?key"
)
_NAME = rf"(?i:{_PASSWORD}|{_TOKEN})(?![a-z])"
_IS_PASSWORD = re.compile(rf"(?i:{_PASSWORD})(?![a-z])")
_IS_SECRET = re.compile(_NAME)
# After such a word, a name is about a secret and holds none.
_ABOUT = re.compile(
    r"(?i)(?:ur[il]|endpoint|host|port|path|file|dir|sock|name|user|[_.-]id|type|kind|mode|method"
    r"|len(?:gth)?|count|size|ttl|time\w*|expir\w*|field|header|prefix|regex?|[_.-]re|pattern|format"
    r"|label|message|error|version|algorithm|class|model|backend)s?$"
)

_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_WORDS = re.compile(r"[^\W\d]+(?:[ .:/'-]+[^\W\d]+)*[ .:!?…]*")
_CODE = re.compile(r"[^\W\d]++\d?|!*+(?=[\w$]*?[._])[\w$.]++!?")
_PATH = re.compile(r"/(?!(?=.*\d)(?=.*[A-Z])[A-Za-z0-9+/]{31,}+=*$)")  # Base64 may begin so too.
_PLACEHOLDER = re.compile(
    rf"{_PATH.pattern}|" r"[ $%<({\[*~]|.*(?:[$#]\{|\{\w*\}|%[s(]|://|\\[wdsb]|\[redacted)"
)

_TOKENS = re.compile(
    rf"(?<![A-Za-z0-9])(?:{_PREFIXES})(?P<value>[\w+-]{{16,}}+(?:[./][\w+-]{{8,}}+)*+=*+)", re.ASCII
)
# Not what joins the parts of a name (`::`, ` > `), or a file to its line and column.
_SIGN = r"=[=>]?|:(?!:|\d{1,6}:\d{0,4}(?!\w))=?|(?<! )>"
_ASSIGNED = re.compile(
    rf"(?P<name>{_NAME}[\w.-]{{0,40}}+)"
    rf"(?:\\?[\"']?\]?(?:: ?[\w.\[\]| ]{{1,30}}?(?= =))? {{0,40}}+(?P<sign>{_SIGN})"
    r"|(?P<next>[\"'],|\"\s+value=))(?P<gap> {0,40}+)"
    r"(?:[bruf]?\\?(?P<quote>[\"'`])(?P<text>(?:(?!(?P=quote))[^\\]){4,400}+)"
    r"|(?P<bare>[^\s\"'`\\&;,()<>\[\]{}]{6,}+)(?![(\[]))"
)
# Each of these is a secret where its `value` is more than words.
_PLACED = [
    re.compile(pattern)
    for pattern in (
        rf"--[\w-]{{0,30}}?{_NAME} +[\"']?(?P<value>[^\s\"'-][^\s\"']{{5,}}+)",
        r"(?i)\bbearer (?P<value>[\w.~+/=-]{12,}+)",
        r"(?i)(?:authorization|cookie)[\"']?: ?[\"']?(?:basic |token )?"
        r"(?P<value>[\w.~+/=%-]{12,}+)",
        r"://(?P<value>[\w%-]{16,200}+)(?=:?@|:x-oauth)",
    )
]
_CERTAIN = [
    re.compile(pattern)
    for pattern in (
        r"()\b(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
        r"()(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
        r"(://[^\s/:@]{0,100}:)(?!\d{1,5}[?#]|[${%<*])[^\s/\"']{1,200}(?=@)",
        r"(hooks\.slack\.com/(?:services|workflows|triggers)/)[\w/]++",
    )
]
# A line without any of these can't match a pattern above, and most lines have none.
_HINTS = (
    *("pass", "pwd", "secret", "token", "credential", "key", "auth", "bearer", "cookie"),
    *("@", "eyj", "hooks."),
)
_SHAPES = re.compile(
    rf"(?<![A-Za-z0-9])(?=[\w.~+-]{{18}})(?:(?:{_PREFIXES})[\w+-]{{16}}|A[KSBC][IC]A)", re.ASCII
)

_KEY_BLOCK = re.compile(r"-----BEGIN [A-Z ]{0,50}-----(?:(?!-----).)++-----END [A-Z ]+-----", re.S)
_KEY_LINE = re.compile(r"[A-Za-z0-9+/]{40,}+=*|(?:(?<=KEY-----\\n)|(?<=KEY-----\n))[\w+/]{8,}+")

# A name stands alone where it is no part of a longer name, or of a path.
_BEFORE_A_NAME, _AFTER_A_NAME = r"(?<![\w/])(?<!\w\.)", r"(?!\w|[\w-]{0,200}+(?:/|\.\w))"

_VERSION = re.compile(r"[~^<>=v]*\d+(?:\.\d+)+(?:-[a-z]+[.\d]*)?")

_END = 8
_SHORTEST = 6
_SHORTEST_WORDS = 10  # Below it lie words such as "postgres", which tests also say in the open.


def has_hint(line: str) -> bool:
    """Whether a line could hold a secret. Far quicker than finding out."""
    return any(map(line.lower().__contains__, _HINTS)) or bool(_SHAPES.search(line))


def hinted_lines(text: str) -> Iterator[str]:
    """Yield the lines that may give a value a secret's name, without a step for each other line."""
    lower = text.lower()
    if len(lower) != len(text):  # A few letters grow, and would shift the places.
        lower = text.encode("ascii", "replace").decode().lower()
    for hint in _HINTS:
        end = 0
        while (place := lower.find(hint, end)) >= 0:
            end = text.find("\n", place) % (len(text) + 1)
            yield text[text.rfind("\n", 0, place) + 1 : end]


def without_secrets(line: str, notice: Notice) -> str:
    def token(found: re.Match[str]) -> str:
        return _hidden(found, 0, notice) if _is_random(found["value"]) else found[0]

    def placed(found: re.Match[str]) -> str:
        return _hidden(found, "value", notice) if is_odd(found["value"]) else found[0]

    def certain(found: re.Match[str]) -> str:
        value = found[0].removeprefix(found[1])
        notice(value)
        notice(unquote(value))
        return found[1] + REDACTED

    line = _TOKENS.sub(token, line)
    for pattern in _CERTAIN:
        line = pattern.sub(certain, line)
    for pattern in _PLACED:
        line = pattern.sub(placed, line)
    return _without_assigned(line, notice)


def without_private_keys(text: str, notice: Notice) -> str:
    """Line for line. A header alone hides nothing, and a key that lost its end is still hidden."""

    def block(found: re.Match[str]) -> str:
        lines: list[str] = _KEY_LINE.findall(found[0]) if "PRIVATE" in found[0][:60] else []
        for each in lines:
            notice(each)
        return REDACTED + "\n" * found[0].count("\n") if lines else found[0]

    def line(found: re.Match[str]) -> str:
        is_key = _is_random(found[0]) and not found[0].islower()
        return _hidden(found, 0, notice) if is_key else found[0]

    return _KEY_LINE.sub(line, _KEY_BLOCK.sub(block, text))


def among(variables: Mapping[str, str]) -> Iterator[str]:
    """The secrets in an environment, line by line."""
    for name, value in variables.items():
        if _ABOUT.search(name) or _PATH.match(value):
            lines: Iterable[str] = re.findall(r"://[^\s/:@]*:([^\s/]+)@", value)
        elif _IS_SECRET.search(name):
            lines = map(str.strip, value.splitlines())
        else:
            lines = [value] if name.upper().endswith("KEY") and _is_random(value) else []
        yield from (e for e in lines if len(e) >= (_SHORTEST if is_odd(e) else _SHORTEST_WORDS))


def patterns_of(secret: str) -> dict[str, str]:
    """For each way in which a runner may print it, a part of the text and the whole's pattern.

    A secret of plain words may be a package's name too, so it stays within paths and names.
    """
    if not is_odd(secret):
        return {secret: rf"(?<![\w/\\])(?<!\w[.-]){re.escape(secret)}(?![\w/\\]|[.-]\w)"}
    escaped = (repr(secret)[1:-1], ascii(secret)[1:-1], json.dumps(secret)[1:-1])
    spellings = (secret, *escaped, quote(secret, safe="", errors="replace"))
    found = {each: re.escape(each) for each in spellings}
    for end in (secret[:_END], secret[-_END:]) if _is_random(secret) else ():  # of a shortened one
        if is_odd(end) and re.fullmatch(r"[\w+/=-]+", end):  # not a URL's scheme, or JSON
            found[end] = rf"(?<![\w+=-])[\w+=-]{{0,500}}?{re.escape(end)}[\w+=-]*"
    return found


def patterns_of_found(value: str) -> dict[str, str]:
    """Do as `patterns_of` for a value that a rule found, which may be a test's stock password.

    A short word such as "postgres" gets none, and a name such as "test123" must stand alone.
    """
    if len(value) < (_SHORTEST if is_odd(value) else _SHORTEST_WORDS) or REDACTED[:-1] in value:
        return {}
    if _VERSION.fullmatch(value):  # of a package with a name such as `password-hash`
        return {}
    if _is_random(value) or not re.fullmatch(r"[\w .-]+", value):
        return {part: each for part, each in patterns_of(value).items() if not part.isdigit()}
    return {value: _BEFORE_A_NAME + re.escape(value) + _AFTER_A_NAME}


def _without_assigned(text: str, notice: Notice) -> str:
    def assignment(found: re.Match[str]) -> str:
        name, group = found["name"], "text" if found["quote"] else "bare"
        value, start = found[group], found.start(group) - found.start()
        if not _ABOUT.search(name) and _holds_a_secret(found, value):
            return _hidden(found, group, notice)
        return found[0][:start] + _without_assigned(value[:400], notice) + value[400:]

    return _ASSIGNED.sub(assignment, text)


def _holds_a_secret(found: re.Match[str], value: str) -> bool:
    """A password may be any word. A token, and whatever may be code, must look the part."""
    is_password, is_quoted = bool(_IS_PASSWORD.match(found["name"])), bool(found["quote"])
    if len(value) < _SHORTEST or _PLACEHOLDER.match(value) or (found["next"] and not is_quoted):
        return False
    if is_odd(value) and " " not in value:
        is_code = not is_quoted and _CODE.fullmatch(value)
        return _is_random(value) or (not is_code and (is_password or len(value) >= _SHORTEST_WORDS))
    if not is_password or found["next"] or found["sign"] == "==" or _IS_SECRET.search(value):
        return False
    if is_quoted:
        return value.islower() or " " not in value
    is_argument = found.string.startswith((",", ")"), found.end())
    return found["sign"] in ("=", ">") and value.isalpha() and not (found["gap"] or is_argument)


def _hidden(found: re.Match[str], group: str | int, notice: Notice) -> str:
    value = found[group]
    notice(value)
    notice(value.rstrip(".:"))  # It may have ended a sentence,
    if named := re.fullmatch(r"[\w.-]+=([^=].*)", value):  # or be a cookie with its name.
        notice(named[1])
    return found[0][: found.start(group) - found.start()] + REDACTED


def is_odd(value: str) -> bool:
    """Whether it is more than words: it has a digit or a symbol, or reads as none."""
    return not _WORDS.fullmatch(value) or _is_random(value)


def _is_random(value: str) -> bool:
    """Words run on in one case, and have vowels. What is drawn at random seldom does both."""
    if any(map(_is_unlike_words, re.findall(r"[A-Za-z0-9]{16,}", value))):
        return True
    runs = _RUN.findall(value)
    is_mixed = not (value.islower() or value.isupper()) or value.isalnum()
    return is_mixed and len(value) >= 12 and len(runs) > 4 and sum(map(len, runs)) / len(runs) < 2.8


def _is_unlike_words(part: str) -> bool:
    def share(pattern: str) -> float:
        return len(re.findall(pattern, part)) / len(part)

    is_choppy = share(_RUN.pattern) > 0.31 or len(re.findall(r"\d+", part)) > 1
    return is_choppy or 0.3 < share("[A-Z]") < 0.85 or share("(?i)[aeiou]") < 0.22
