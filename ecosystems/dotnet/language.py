"""C#, and the other languages of .NET."""

import re

from ...schemas.analysis import Frame
from ...schemas.bundle import MissingKind
from ..language import Language

# The runtime translates "at", "in" and "line". Mono gives an offset, and no word for "line".
_FRAME = re.compile(
    r"(?:\w+ )?(?P<method>[^\s(]+) ?\(.*\) (?:\[0x\w+\] )?\w+ "
    r"(?P<path>.+\.(?:cs|fs|vb|razor|cshtml)):(?:\w+ )?(?P<line>\d{1,9})\.?$"
)
# What the compiler makes of an async method, an iterator or a lambda.
_GENERATED = re.compile(r"(?:[.+]<>c\w*)?[.+]<+(\w+)>.*")
_GENERIC = re.compile(r"`\d+|\[.*?\]")
_LIBRARY = re.compile(
    r"(?:System|Xunit|NUnit|Microsoft\.(?:VisualStudio|AspNetCore|EntityFrameworkCore|Extensions)"
    r"|FluentAssertions|Shouldly|Moq|NSubstitute|Castle)\."
)


class Dotnet(Language):
    suffixes = (".cs", ".fs", ".vb", ".razor", ".cshtml")

    test_files = r"(?:Tests?|IT|Specs?|\.\w*Tests?/.*)\.(?:cs|fs|vb)$"
    manifests = r"[^/]*\.(?:cs|fs|vb)proj|Directory\.Packages\.props|packages\.config"
    setup_files = r"Directory\.Build\.(?:props|targets)|(?i:nuget\.config)"
    compiled = r"\.(?:cs|fs|vb|razor|cshtml)$"

    values = r"^ *(?:Expected|Actual|But was): .*"
    slips = r"(?:NullReference|IndexOutOfRange|InvalidCast|DivideByZero|KeyNotFound)Exception"
    unparsable = r"\berror (?:CS|FS|BC)\d{4}"
    comparisons = (
        r"\bAssert\.\w+\(\) Failure.*\n(?: .*\n)?"
        r"Expected: +(?P<expected>.+)\nActual: +(?P<actual>.+)",
        r"Expected: (?P<expected>.+)\n +But was: +(?P<actual>.+)",
        r"Expected:<(?P<expected>.{0,600}?)>\. Actual:<(?P<actual>.*)>\.",
    )
    missing = {
        MissingKind.NAME: [r"Method not found: '\S+ [\w.]+\.(?P<name>\w+)\("],
        MissingKind.KEY: [r"The given key '(?P<name>[^']+)' was not present"],
    }

    def frame(self, line: str) -> Frame | None:
        if not (found := _FRAME.match(line)):
            return None
        method = _GENERATED.sub(r".\1", _GENERIC.sub("", found["method"]))
        return Frame(
            found["path"].replace("\\", "/"),
            int(found["line"]),
            ".".join(method.split(".")[-2:]),
            bool(_LIBRARY.match(method)),
        )
