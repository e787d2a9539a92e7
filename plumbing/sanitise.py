"""Makes untrusted text fit to store and show: cleaned, then redacted, then capped.

A value that a rule hides once is remembered, and from then on is hidden wherever it stands.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256

from . import secrets
from .known_secrets import KnownSecrets

_NOTICE_LENGTH = 30
_NOTICE = re.compile(r" \[… (\d[\d,]{0,15}) characters cut …\] ")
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

_known = KnownSecrets()


def conceal(values: Iterable[str]) -> None:
    """Start a run with values to hide whatever they look like. This is process-wide."""
    global _known
    _known = KnownSecrets(values)
    _cached_line.cache_clear()


def known() -> KnownSecrets:
    return _known


def learn(text: str) -> None:
    """Remember the secrets in raw text, so that text which is sanitised first loses them too."""
    for line in dict.fromkeys(secrets.hinted_lines(text)):
        _any_line(line)
    if "PRIVATE KEY" in text:
        secrets.without_private_keys(text, _known.learn)


def hide_known(text: str) -> str:
    """Hide the secrets known by now in text that was sanitised earlier."""
    return _known.hide(text)


def sanitise(text: str, limit: int = 8000) -> str:
    if not text:
        return text
    # Nothing far past the limit will be shown, so it needn't be read either.
    unread = max(0, len(text) - 4 * limit - 20_000)
    text = _without_middle(text, unread)
    return cap(redact(text), limit, already_cut=unread)


def without_repeats(text: str, source: str) -> str:
    """Without the values that `source` shows to be secret, such as the locals of a stack."""
    learn(source)
    return hide_known(text)


def is_plain(name: str) -> bool:
    """Whether `sanitise` would surely leave it alone. Far quicker than finding out."""
    return (
        len(name) < 500
        and name.isprintable()
        and not (("[" in name and COLOUR.search(name)) or secrets.has_hint(name))
        and not _known.may_be_in(name)
    )


def identity(test_id: str) -> str:
    """A test's id, fit to store. Ids that redact alike stay apart, by a digest of the whole."""
    if is_plain(test_id):
        return test_id
    shown, whole = sanitise(test_id), clean(test_id)
    is_hidden = redact(test_id) != whole
    return f"{shown} #{digest_of(whole)}" if is_hidden else shown


def digest_of(test_id: str) -> str:
    return sha256(test_id.encode()).hexdigest()[:8]


def clean(text: str) -> str:
    """Without colour codes and invisible characters. It is all that is done to a path."""
    is_visible = "[" not in text and text.isascii() and text.isprintable()
    return text if is_visible else _INVISIBLE.sub("", COLOUR.sub("", text))


def redact(text: str) -> str:
    """The text without colour codes, invisible characters and secrets, line for line."""
    text = "\n".join(map(_any_line, text.split("\n")))
    if "PRIVATE KEY" in text:
        text = secrets.without_private_keys(text, _known.learn)
    return _known.hide(text)


def cap(text: str, limit: int, already_cut: int = 0) -> str:
    """Cut the middle, and say so: Python puts the cause last, and other languages first.

    The notice of an earlier cut is never split. If it is cut too, its count is added.
    """
    excess = max(0, len(text) - limit)
    if not excess and not already_cut:
        return text
    start = (len(text) - excess) * 2 // 3
    end, cut = start + excess, excess + already_cut
    for earlier in _NOTICE.finditer(text):
        if earlier.start() < end and start < earlier.end():
            cut -= min(end, earlier.end()) - max(start, earlier.start())
            cut += int(earlier[1].replace(",", ""))
            start, end = min(start, earlier.start()), max(end, earlier.end())
    return f"{text[:start]} [… {cut:,} characters cut …] {text[end:]}"


def cap_lines(text: str, limit: int) -> str:
    """Cut whole lines from the middle."""
    if len(text) <= limit:
        return text
    head = text[: limit * 2 // 3].rpartition("\n")[0].split("\n")
    tail = text[-limit // 3 + _NOTICE_LENGTH :].partition("\n")[2].split("\n")
    cut = text.count("\n") + 1 - len(head) - len(tail)
    return "\n".join([*head, f"[… {cut:,} lines cut …]", *tail]) if cut > 0 else cap(text, limit)


def _without_middle(text: str, length: int) -> str:
    head = (len(text) - length) * 2 // 3
    return text[:head] + text[head + length :] if length else text


def _any_line(line: str) -> str:
    return _cached_line(line) if len(line) <= LONGEST_LINE else _line(line)


def _line(line: str) -> str:
    line = clean(line)
    return secrets.without_secrets(line, _known.learn) if secrets.has_hint(line) else line


_cached_line = lru_cache(maxsize=16_384)(_line)  # Stacks of one run share most of their lines.
