"""Java, and the other languages of its virtual machine."""

import re

from ....schemas.analysis import Frame
from ....schemas.bundle import MissingKind
from .language import Language

_FRAME = re.compile(
    r"at (?:[\w.@-]*/){0,2}(?P<owner>[\w.$]+)\.(?P<name>[^.(/]+)"
    r"\((?P<file>[\w$-]+\.(?:java|kt|scala|groovy))(?::(?P<line>\d{1,9}))?\)"
)
_LIBRARY = re.compile(
    r"(?:javax?|jdk|sun|com\.sun|kotlinx?|scala|junit|com\.google\.common|org\.(?:junit|testng"
    r"|hamcrest|assertj|mockito|opentest4j|awaitility|gradle|springframework|apache\.maven))\."
)


class Jvm(Language):
    suffixes = (".java", ".kt", ".scala", ".groovy")
    test_files = r"(?:Tests?|IT|Spec)\.(?:java|kt|scala)$"
    manifests = r"pom\.xml|build\.gradle(?:\.kts)?"
    compiled = r"\.(?:java|kt|scala)$"
    chained = r"(?m:^Caused by: (.+))"
    slips = r"NullPointer|OutOfBounds|ClassCast"
    network = "UnknownHost"
    exhausted = "OutOfMemory"
    comparisons = (
        r"\bexpected:? ?[<\[](?P<expected>.{0,600}?)[>\]]"
        r" but (?:was|found):? ?[<\[](?P<actual>.*)[>\]]",
    )
    missing = {
        MissingKind.MODULE: [r"(?:NoClassDefFoundError|ClassNotFoundException): (?P<name>[\w./$]+)"]
    }

    def frame(self, line: str) -> Frame | None:
        if not (found := _FRAME.match(line)):
            return None
        package, _, owner = found["owner"].rpartition(".")
        return Frame(
            f"{package.replace('.', '/')}/{found['file']}".lstrip("/"),
            int(found["line"] or 0),
            re.sub(r"\$\d+", "", f"{owner}.{found['name']}"),
            bool(_LIBRARY.match(found["owner"])),
        )
