"""Puts untrusted text into Markdown so that it stays text.

Inside a code span GitHub renders no markup, links nothing and notifies nobody.
"""

import re
from urllib.parse import quote

from ...plumbing.text import backticks, excerpt, fenced, shorten

_LONGEST_PROSE = 700
_QUOTED = re.compile(r"`([^`]+)`")
_LINKED = re.compile(r"(?<!\S)\S*(?:@|#\d|://|www\.|\bGH-\d)\S*", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!#]|:(?=\w+:)|^[-+=/]")
_NUMBERED = re.compile(r"^\d+(?=[.)](?: |$))")
_LINE_END = re.compile(r"[\r\n]")
# GitHub's parser stops counting backticks at 80 in a span, and at 255 in a fence.
_LONG_RUN = re.compile(r"`{40}(?=`)")


def code(text: str, limit: int = 160) -> str:
    return verbatim(excerpt(text, limit))


def verbatim(text: str) -> str:
    line = _LONG_RUN.sub(r"\g<0> ", _LINE_END.sub(" ", text))
    ticks = backticks(line, 1)
    padding = " " if "`" in line or not line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def block(text: str, language: str) -> str:
    return fenced(_LONG_RUN.sub(r"\g<0> ", text), language)


def bare(name: str) -> str:
    """Makes a branch's name fit to stand unquoted in Markdown and in HTML."""
    return re.sub(r"[^\w./-]", "-", name)


def prose(text: str) -> str:
    """Writes sentences on one line, in which `backticks` quote and nothing else is markup."""
    line = shorten(text, _LONGEST_PROSE).replace("\0", "")
    line = _QUOTED.sub(lambda found: f"\0{found[1]}\0", line)
    pieces: list[str] = []
    for index, piece in enumerate(line.split("\0")):
        if index % 2:
            pieces.append(verbatim(piece))
            continue
        plain = [_MARKUP.sub(r"\\\g<0>", part) for part in _LINKED.split(piece)]
        linked = [*map(verbatim, _LINKED.findall(piece)), ""]
        pieces += (part for pair in zip(plain, linked, strict=True) for part in pair)
    joined = ""
    for piece in filter(None, pieces):  # Touching spans would fuse their backticks.
        joined += (" " if joined.endswith("`") and piece.startswith("`") else "") + piece
    return _NUMBERED.sub(r"\g<0>\\", joined)


def place(path: str, line: int | None, source_url: str = "") -> str:
    label = code(f"{path}:{line}" if line else path, 200)
    if not source_url or ".." in path.split("/"):  # It could lead out of the repository.
        return label
    return f"[{label}]({source_url}/{quote(path)}{f'#L{line}' if line else ''})"


def commit(name: str, source_url: str = "") -> str:
    """Links to a commit, whose page lies beside those of its files on every forge."""
    project, found, _ = source_url.rpartition("/blob/")
    return f"[{code(name[:7])}]({project}/commit/{quote(name)})" if found else code(name[:7])


def details(summary: str, body: str) -> str:
    """Folds a body under a summary. The summary is HTML, so it must be our own words."""
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def link(address: str) -> str:
    """Writes a link that shows where it leads. Anything but a web address stays text."""
    if not re.match(r"https?://\w", address):
        return code(address, 200)
    return f"[{code(address, 200)}]({quote(address, safe=':/?#&=%+,;~')})"
