"""Applies the tools' formats to a log."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from textwrap import dedent
from typing import NamedTuple

from ...checkout.paths import PathMap
from .diffs import diffs_in
from .streams import Stream, streams
from .tools import Format, Reach, Tool, catalogue, shows

_NO_GROUPS = dict.fromkeys(("path", "line", "rule", "message", "detail", "percent", "warning"), "")


class Finding(NamedTuple):
    """A finding is one thing that a check objects to."""

    tool: Tool
    path: str  # within the checkout, or empty if the finding is about no one file
    line: int
    rule: str
    message: str
    text: str  # all that the tool printed about it
    folder: str | None  # in which the tool ran, if the log tells
    percent: float | None  # of coverage
    is_fixable: bool
    detail: str = ""  # such as a diff, or the rows of a table
    hook: str = ""  # the id of the hook of pre-commit that printed it

    @property
    def summary(self) -> str:
        return f"{self.rule}: {self.message}" if self.rule else self.message


class Reading(NamedTuple):
    findings: list[Finding]
    rest: str  # what the log holds besides the findings, their summaries and the tests' output
    said: str  # the command's steps and the whole log, in which to look for a tool's patterns


def read(
    log: str, paths: PathMap, steps: Sequence[str], folders: Mapping[str, Sequence[str]]
) -> Reading:
    """Reads the findings that can fail a tool.

    `steps` are the command lines that printed the log. `folders` has, by the name of a tool, the
    folders in which they start it.
    """
    parts = list(streams(log, paths))
    said = "\n".join([*steps, *(each.text for each in parts)])
    formats = [
        (tool, each, shows(tool.strict, said))
        for tool in catalogue().tools
        for each in tool.formats
        if shows(each.when, said)
    ]
    findings: list[Finding] = []
    rest: list[str] = []
    for stream in parts:
        reader = _Reader(stream, paths, folders)
        for tool, each, is_strict in formats:
            reader.apply(tool, each, is_strict=is_strict)
        findings += reader.findings()
        rest.append(re.sub(catalogue().summaries, "", reader.unread, flags=re.MULTILINE))
    return Reading(findings, "\n".join(rest), said)


class _Reader:
    """It blanks out each part of a stream as it reads it, so that all positions stay the same."""

    def __init__(
        self, stream: Stream, paths: PathMap, folders: Mapping[str, Sequence[str]]
    ) -> None:
        self._stream, self._paths, self._folders = stream, paths, folders
        self._found: list[tuple[int, Finding]] = []  # each with its position
        self.unread = stream.text
        self._shows = cache(partial(shows, text=stream.text))
        for start, end in catalogue().quiet:
            self._blank(list(_spans_between(start, end, self.unread)))

    def findings(self) -> Iterator[Finding]:
        """Yields the findings in the log's order, each with what other lines say about it."""
        text = self._stream.text
        hooks = list(re.finditer(catalogue().hook, text, re.MULTILINE))
        diffs = {self._paths.place(path): diff for path, diff in diffs_in(text)}
        rewritten = {each.path for _, each in self._found if each.tool.runs_others}
        unclaimed = [diff for path, diff in diffs.items() if path not in rewritten]
        for at, finding in sorted(self._found, key=lambda each: each[0]):
            more: list[str] = []
            if finding.tool.reach is Reach.TESTS:
                more = re.findall(finding.tool.table, text, re.MULTILINE)
            elif finding.tool.reach is Reach.WHOLE_FILE and finding.is_fixable:
                more = [diffs.get(finding.path, "")] if finding.path else unclaimed
            hook = next((each["id"] for each in hooks if each.start() <= at < each.end()), "")
            detail = "\n".join(filter(None, (finding.detail, *dict.fromkeys(more))))
            yield finding._replace(detail=detail, hook=hook)

    def apply(self, tool: Tool, form: Format, *, is_strict: bool) -> None:
        # A runner prints its floor in the midst of its own output.
        is_reread = form.is_last_resort or tool.reach is Reach.TESTS
        text = self._stream.text if is_reread else self.unread
        spans: list[tuple[int, int]] = []
        for block, match in _matches(form, text):
            start, end = block.span()
            groups = _NO_GROUPS | {
                name: value for each in (block, match) for name, value in _groups(each)
            }
            if is_reread and any(start <= at < end for at, _ in self._found):
                continue
            if groups["warning"] and not is_strict:
                spans.append((start, end))
            elif finding := self._finding(tool, form, groups, match[0]):
                spans.append((start, end))
                self._found.append((start + match.start() * (match is not block), finding))
        self._blank(list(dict.fromkeys(spans)))

    def _finding(
        self, tool: Tool, form: Format, groups: Mapping[str, str], text: str
    ) -> Finding | None:
        path = groups["path"] and self._locate(tool, groups["path"])
        if path is None:
            # Only its path tells a line of an unknown tool from any other text.
            if not (tool.name and (groups["line"] or groups["rule"])):
                return None
            path = self._paths.place(groups["path"])
        lines = (line.strip() for line in groups["message"].split("\n"))
        message, detail = "\n".join(filter(None, lines)) or form.message, _tidy(groups["detail"])
        if not message:
            message, _, detail = detail.partition("\n")
        is_fixable = shows(tool.fixable, text) and self._shows(tool.fixable_when)
        return Finding(
            tool,
            path,
            int(groups["line"][:9] or 0),
            groups["rule"],
            form.lead + (message or "It failed, and printed nothing"),
            text.strip("\n").rstrip(),
            self._stream.folder,
            float(groups["percent"]) if re.fullmatch(r"\d+\.?\d*", groups["percent"]) else None,
            bool(tool.fix) and is_fixable,
            detail,
        )

    def _locate(self, tool: Tool, printed: str) -> str | None:
        """Finds a file from the folder in which the tool ran. Many packages may have its name."""
        own, told = list(self._folders.get(tool.name, ())), [self._stream.folder]
        for folder in own + told if len(set(own)) == 1 else told + own:
            path = folder is not None and posixpath.normpath(posixpath.join(folder, printed))
            if path and path in self._paths.files:
                return path
        return self._paths.locate(printed)

    def _blank(self, spans: Sequence[tuple[int, int]]) -> None:
        pieces: list[str] = []
        done = 0
        for start, end in spans:
            lines = self.unread[start:end].split("\n")
            pieces += self.unread[done:start], "\n".join(" " * len(each) for each in lines)
            done = end
        self.unread = "".join([*pieces, self.unread[done:]])


def _tidy(detail: str) -> str:
    """Drops the empty lines, and the asides unless they are all that there is."""
    rest = re.sub(catalogue().asides, "", detail, flags=re.MULTILINE)
    lines = (rest if rest.strip() else detail).expandtabs(2).split("\n")
    return dedent("\n".join(line.rstrip() for line in lines if line.strip(" |")))


def _matches(form: Format, text: str) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """Yields each finding's match after that of its block, which may be the same."""
    pattern = re.compile(form.pattern, re.MULTILINE)
    for block in re.finditer(form.within or form.pattern, text, re.MULTILINE):
        yield from ((block, e) for e in (pattern.finditer(block[0]) if form.within else [block]))


def _groups(match: re.Match[str]) -> Iterator[tuple[str, str]]:
    return ((name, value) for name, value in match.groupdict().items() if value)


def _spans_between(start: str, end: str, text: str) -> Iterator[tuple[int, int]]:
    opening, closing = re.compile(start, re.MULTILINE), re.compile(end, re.MULTILINE)
    done = 0
    while (first := opening.search(text, done)) and (last := closing.search(text, first.end())):
        yield first.start(), (done := last.end())
