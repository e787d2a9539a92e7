"""What the languages of Java's virtual machine share: builds, stacks and errors."""

import re
from typing import ClassVar

from ...schemas.analysis import Frame
from ...schemas.bundle import MissingKind
from ..language import Language

_FRAME = re.compile(
    r"at (?:[\w.@-]*/){0,2}(?P<owner>[\w.$]+)\.(?P<name>[^.(/]+)"
    r"\((?P<file>[\w$-]+\.(?:java|kt|scala|groovy))(?::(?P<line>\d{1,9}))?\)"
)
_LIBRARY = re.compile(
    r"(?:javax?|jdk|sun|com\.sun|kotlinx?|scala|junit|com\.google\.common|org\.(?:junit|testng"
    r"|hamcrest|assertj|mockito|opentest4j|awaitility|gradle|springframework|apache\.maven))\."
)


class Jvm(Language):
    suffixes = (".kt", ".scala", ".groovy")
    test_files = r"(?:Tests?|IT|Spec)\.(?:java|kt|scala)$"
    declares_version: ClassVar = {
        "pom.xml": r"<(?:maven.compiler.(?:release|source)|java.version)>[^<]+"
    }
    manifests = r"pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|[\w-]+\.versions\.toml"
    setup_files = (
        r"(?:gradle|(?:gradle|maven)-wrapper|junit-platform)\.properties|(?:gradlew|mvnw)(?:\.\w+)?"
        r"|(?:maven|jvm)\.config|\.java-version|\.sdkmanrc"
    )
    compiled = r"\.(?:java|kt|scala)$"

    stopped_at = r"(?<![^\s])(\S+\.java):\[?(\d{1,9})(?:,\d+\]|: error:)"
    chained = r"(?m:^Caused by: (.+))"

    slips = (
        r"NullPointer|OutOfBounds|ClassCast"
        r"|java\.\w+\.(?:NullPointer|\w*OutOfBounds|ClassCast|Arithmetic|NegativeArraySize"
        r"|NoSuchElement|ConcurrentModification)Exception|java\.lang\.StackOverflowError"
    )
    unparsable = r"\.java:(?:\[\d+,\d+\]|\d+: error:)|COMPILATION ERROR|Unresolved compilation"
    network = "UnknownHost"
    exhausted = "OutOfMemory"
    not_installed = r"UnsupportedClassVersionError|UnsatisfiedLinkError|Cannot run program \""
    comparisons = (
        r"\bexpected:? ?[<\[](?P<expected>.{0,600}?)[>\]]"
        r" but (?:was|found):? ?[<\[](?P<actual>.*)[>\]]",
        # AssertJ and Truth
        r"\bexpected: (?P<expected>.+)\n ?but was ?: (?P<actual>.+)",
        r"\bExpecting(?: actual)?:\n +(?P<actual>.+)\nto [^\n:]{1,60}:\n +(?P<expected>.+)",
        # Hamcrest
        r"(?:\A|java\.lang\.AssertionError.*\n)Expected: (?:is )?(?P<expected>.+)"
        r"\n +but: was (?P<actual>.+)",
    )
    missing = {
        MissingKind.MODULE: [
            r"(?:NoClassDefFoundError|ClassNotFoundException): (?!Could not )(?P<name>[\w./$]+)",
            r"(?:error:|\d\]) package (?P<name>[\w.]+) does not exist",
        ],
        MissingKind.NAME: [
            r"cannot find symbol(?:.*\n){1,3}?.{0,12}symbol: +(?:method|variable|class)"
            r" (?P<name>\w+)"
        ],
        MissingKind.ARGUMENT: [
            r"(?:method|constructor) (?P<name>\w+) in \w+ \S+ cannot be applied to given types",
            r"no suitable (?:method|constructor) found for (?P<name>\w+)",
        ],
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
