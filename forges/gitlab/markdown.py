"""Disarms what GitLab alone reads into Markdown: quick actions, and its further references."""

import html
import re

# Wider than what GitLab obeys, which has changed between its versions.
_LEADING_SLASH = re.compile(r"^((?:[^\S\n]|[\0\u200b-\u200f\u2060\ufeff])*)/", re.MULTILINE)
_PIECE = re.compile(
    r"""
      ^(?P<fence>`{3,})(?P<language>\w*)\n(?P<block>.*?\n)(?P=fence)$
    | (?<!`)(?P<span>(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`))
    | (?P<kind>\\[\[*][\w\\]+):  # as in [issue:1] and *iteration:1, which no backslash stops
    | (?P<milestone>%(?=\S))
    | \\.
    | \]\([^\s)]*\)  # the address of a link
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def escaped(report: str) -> str:
    """The report, rendering as before, with no line that starts with a slash.

    The references that GitHub has too, `!1` and `~label` are already escaped in any report.
    """
    pieces = _PIECE.sub(_disarmed, "\n".join(report.splitlines()))
    return _LEADING_SLASH.sub(r"\1&#47;", pieces)


def _disarmed(piece: re.Match[str]) -> str:
    if piece["block"] and _LEADING_SLASH.search(piece["block"]):
        # What the fence would render as. Unlike a fence, it can spell a slash as an entity.
        code = html.escape(piece["block"], quote=False)
        return f'<pre lang="{piece["language"]}"><code>{code}</code></pre>\n'
    if piece["span"]:
        return piece["span"].replace("\n", " ")
    if piece["kind"]:
        return f"{piece['kind']}<span>:</span>"
    return r"\%" if piece["milestone"] else piece[0]
