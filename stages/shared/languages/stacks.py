"""Reads the frames out of Python, JavaScript, Java and Go stacks."""

import re
from functools import lru_cache

from ....schemas.analysis import Frame

_LONGEST_LINE = 600
_PATH = r"(?P<path>(?:[A-Za-z]:)?[^\s:\"'<>()]+\.{}):(?P<line>\d{{1,9}})"

_PYTHON = re.compile(
    r'(?:E|\|)?\s*File "(?P<path>[^"]+)", line (?P<line>\d{1,9})(?:, in (?P<name>\S+))?'
)
_PYTEST = re.compile(
    r"(?P<path>(?:[A-Za-z]:)?[^\s:>][^:]*\.py):(?P<line>\d{1,9}):(?: in (?P<name>\S+)| [\w.]*|)$"
)
_JAVA = re.compile(
    r"at (?:[\w.@-]*/){0,2}(?P<owner>[\w.$]+)\.(?P<name>[^.(/]+)"
    r"\((?P<file>[\w$-]+\.(?:java|kt|scala|groovy))(?::(?P<line>\d{1,9}))?\)"
)
_JAVASCRIPT = (
    re.compile(r"at (?:async )?(?P<name>[^(]+) \((?P<path>.+):(?P<line>\d{1,9}):\d+\)(?: \{)?$"),
    re.compile(r"at (?:async )?(?P<path>.+):(?P<line>\d{1,9}):\d+(?: \{)?$"),
    re.compile(r"❯ (?:(?P<name>[^\s/]+) )?(?P<path>.+):(?P<line>\d{1,9}):\d+$"),
    # where a compiler stopped
    re.compile(r"(?:\W{0,4}\[ ?)?(?P<path>\S+\.[cm]?[jt]sx?):(?P<line>\d{1,9}):\d+(?::| ?\]| - )"),
)
_GO = re.compile(r"(?:Error Trace:\s+)?" + _PATH.format("go") + r"(?::| \+0x|$)")
_OTHER = re.compile(r"(?:.{0,200} at |at |# )?" + _PATH.format("(?:rb|php|rs|cs|swift|cc|cpp|c)"))

_PYTHON_DEF = re.compile(r"(?:async )?def (\w+)\(")
_GO_CALL = re.compile(r"(?:[\w.-]+/)*[\w-]+\.([\w.()*]+)\([^()]*\)$")
_MARKED = re.compile(r"^(?:> {3,}| *> +\d+ \|)(.+)", re.MULTILINE)

_LIBRARY = re.compile(
    r"(?:^|/)(?:node_modules|site-packages|dist-packages|vendor|gems|\.cargo|rustc|pkg/mod)/"
    r"|(?i:/lib/python[\d.]*/|/python[\d./]*(?:x64/)?lib/)"
    r"|/go[\d./-]*(?:x64/)?/src/(?:runtime|testing|reflect|net|sync)/"
    r"|^(?:node:|internal/.*\.js|<)"
)
_JAVA_LIBRARY = re.compile(
    r"(?:javax?|jdk|sun|com\.sun|kotlinx?|scala|junit|com\.google\.common|org\.(?:junit|testng"
    r"|hamcrest|assertj|mockito|opentest4j|awaitility|gradle|springframework|apache\.maven))\."
)


@lru_cache(maxsize=8192)
def parse(stack: str) -> tuple[Frame, ...]:
    """The frames of a stack, innermost first."""
    frames: list[Frame] = []
    python: list[Frame] = []
    announced = ""  # pytest and Go name a function on a line before its place
    for line in stack.split("\n"):
        found = _read(line) if len(line) <= _LONGEST_LINE else None
        if isinstance(found, str):
            announced = announced or found
        elif found:
            if announced and not found.function:
                found = Frame(found.path, found.line, announced, found.library)
            (python if found.path.endswith(".py") else frames).append(found)
            announced = ""
    return (*reversed(python), *frames)


def marked_statement(stack: str) -> str:
    """The line of the test at which the runner's own excerpt points."""
    found = ">" in stack and _MARKED.search(stack)
    return found[1].strip() if found else ""


@lru_cache(maxsize=16_384)
def _read(line: str) -> Frame | str | None:
    """A frame, or the name of the function of the next frame."""
    line = line.strip()
    if found := _JAVA.match(line):
        package, _, owner = found["owner"].rpartition(".")
        return Frame(
            f"{package.replace('.', '/')}/{found['file']}".lstrip("/"),
            int(found["line"] or 0),
            re.sub(r"\$\d+", "", f"{owner}.{found['name']}"),
            bool(_JAVA_LIBRARY.match(found["owner"])),
        )
    for pattern in (*_JAVASCRIPT, _PYTHON, _PYTEST, _GO, _OTHER):
        if found := pattern.match(line):
            path = found["path"].replace("\\", "/")
            name = found.groupdict().get("name") or ""
            return Frame(path, int(found["line"]), name, bool(_LIBRARY.search(path)))
    found = _PYTHON_DEF.match(line) or _GO_CALL.match(line)
    return found[1] if found else None
