"""Makes untrusted text fit to store and show: cleaned, then redacted, then capped.

Every quantifier that could backtrack is bounded or possessive, so the time is linear.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

REDACTED = "[redacted]"
_NOTICE_LENGTH = 30
LONGEST_LINE = 400  # of source or a diff

# XML can't hold an escape character, so reporters spell it in several ways.
COLOUR = re.compile(
    r"(?:\x1b|#x1B|\u241b|&amp#27;)\[[0-9;:?]{0,40}[A-Za-z]"
    r"|\x1b\][^\x07\x1b\n<\"]{0,2000}(?:\x07|\x1b\\)"
)
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
    "|(?<![^\x00-\x7f])[\u200c\u200d]"  # Joiners belong in emoji and in some scripts.
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----.*?(?:-----END [A-Z ]{0,50}-----|\Z)",
    re.DOTALL,
)
_SECRET_NAME = (
    r"(?:pass(?:word|wd|phrase)|_pass|_pwd|secret|token|credentials?"
    r"|(?:api|access|private|secret|signing|account|encryption)[_-]?key)"
)
# Each pattern keeps its first group, and hides the rest of its match.
_SECRETS = [
    re.compile(pattern)
    for pattern in (
        r"()(?<![A-Za-z0-9])(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abeprs]-|pypi-|AIza"
        r"|whsec_|[sr]k_(?:live|test)_|sk-)(?=[\w-]{0,60}[A-Z0-9])[\w-]{16,}+",
        r"()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"()(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+",
        r"(://[^\s/:@]{0,100}:)[^\s/]{1,200}(?=@)",
        rf"(?i)(--[\w-]{{0,30}}?{_SECRET_NAME} )(?=[^\s]{{0,60}}\d)[^\s\"']{{6,}}+",
        r"(hooks\.slack\.com/services/)[\w/]++",
        r"(?i)(\bbearer )(?=[\w.~+/=-]{0,60}\d)[\w.~+/=-]{12,}+",
        r"(?i)((?:authorization|cookie)[\"']?: ?[\"']?(?:basic |bearer |token )?)"
        r"[\w.~+/=-]{12,}+",
        rf"(?i)({_SECRET_NAME}\\?[\"']?\]? {{0,3}}(?::|=>?) {{0,3}}b?\\?[\"'])[^\s\"'\\]{{6,}}+",
        rf"(?i)({_SECRET_NAME}=)[^\s\"'&;,()\[\]{{}}$]{{6,}}+(?![(\[,)])",
        rf"(?i)({_SECRET_NAME}: )(?=[^\s]{{0,60}}\d)[\w.~+/=!@#%^*-]{{8,}}+(?![(\[])",
    )
]
# A line without any of these can't match a pattern above, and most lines have none.
_HINTS = (
    *("pass", "pwd", "secret", "token", "credential", "key", "bearer", "authorization", "cookie"),
    *("@", "hooks.", "eyj", "akia", "asia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_"),
    *("glpat", "npm_", "hf_", "xox", "pypi-", "aiza", "whsec", "k_live", "k_test", "sk-"),
)

_known_secrets: list[str] = []


def conceal(secrets: Iterable[str]) -> None:
    """Name values to redact whatever they look like. Like the environment, this is process-wide."""
    _known_secrets[:] = sorted(set(secrets), key=len, reverse=True)


def sanitise(text: str, limit: int = 8000) -> str:
    if not text:
        return text
    # Nothing far past the limit will be shown, so it needn't be read either.
    unread = max(0, len(text) - 4 * limit - 20_000)
    text = _without_middle(text, unread)
    return cap(redact(text), limit, already_cut=unread)


def is_plain(name: str) -> bool:
    """Whether `sanitise` would surely leave it alone. Far quicker than finding out."""
    return (
        len(name) < 500
        and name.isprintable()
        and not (("[" in name and COLOUR.search(name)) or _has_hint(name))
        and not any(secret in name for secret in _known_secrets)
    )


def redact(text: str) -> str:
    """The text without colour codes, invisible characters and secrets, line for line."""
    text = "\n".join(
        _cached_line(line) if len(line) <= LONGEST_LINE else _line(line)
        for line in text.split("\n")
    )
    for secret in _known_secrets:
        text = text.replace(secret, REDACTED)
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(lambda key: REDACTED + "\n" * key[0].count("\n"), text)
    return text


def cap(text: str, limit: int, already_cut: int = 0) -> str:
    """Cut the middle, and say so: Python puts the cause last, and other languages first."""
    excess = max(0, len(text) - limit)
    if not excess and not already_cut:
        return text
    return _without_middle(text, excess, f" [… {excess + already_cut:,} characters cut …] ")


def cap_lines(text: str, limit: int, *, keeps_count: bool = False) -> str:
    """Cut whole lines from the middle. With `keeps_count`, empty ones take their place."""
    if len(text) <= limit:
        return text
    head = text[: limit * 2 // 3].rpartition("\n")[0].split("\n")
    tail = text[-limit // 3 + _NOTICE_LENGTH :].partition("\n")[2].split("\n")
    cut = text.count("\n") + 1 - len(head) - len(tail)
    if cut < 1:
        return cap(text, limit)
    return "\n".join([*head, f"[… {cut:,} lines cut …]", *[""] * (cut - 1) * keeps_count, *tail])


def _without_middle(text: str, length: int, notice: str = "") -> str:
    head = (len(text) - length) * 2 // 3
    return text[:head] + notice + text[head + length :] if length or notice else text


def _has_hint(line: str) -> bool:
    return any(map(line.lower().__contains__, _HINTS))


def _line(line: str) -> str:
    if "[" in line or not (line.isascii() and line.isprintable()):
        line = _INVISIBLE.sub("", COLOUR.sub("", line))
    if _has_hint(line):
        for pattern in _SECRETS:
            line = pattern.sub(rf"\1{REDACTED}", line)
    return line


_cached_line = lru_cache(maxsize=16_384)(_line)  # Stacks of one run share most of their lines.
