"""Go."""

import re
from typing import ClassVar

from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...schemas.analysis import Frame
from ...schemas.bundle import MissingKind, Trait
from ..language import Language, Race, place
from ..outline import UNTRACED, Import, Outline
from .modules import modules_of

_RACE = "WARNING: DATA RACE"
_ACCESS = re.compile(
    r"(?i:(?:previous )?(?:atomic )?(?:read|write)) at 0x\w+ by .*\n((?:[ \t]+\S.*\n?)*)"
)
_FOREIGN = re.compile(r"(?:^|/)(?:pkg/mod|vendor)/|^_testmain\.go$")
_STANDARD_LIBRARY = re.compile(r"(?m)^[ \t]+(\S*/src/)(?:testing/testing|runtime/\w+)\.go:")
_DOWNLOADED = re.compile(r"(?:^|/)pkg/mod/([^@]+)@")
_MODULE = re.compile(r"(?:(?:github\.com|gitlab\.com|golang\.org)/[^/]+|[^/]+)/[^/]+(?:/v\d+\b)?")
_UNTYPED = r"\A(?![\w.]*(?:Error|Exception)\b|assert )(?s:.{0,1000}?)"  # as no exception is
_COMPILER_SAYS = r"(?m)(?:^|\.go:\d+:\d+: )"


class Go(Language):
    suffixes = (".go",)
    is_parsed = True

    declares_version: ClassVar = {"go.mod": r"^go \d.*"}
    manifests = r"go\.(?:mod|work)"
    lock_files = r"go\.(?:work\.)?sum"
    setup_files = r"\.go-version"
    compiled = r"\.go$"
    libraries = r"(?:^|/)pkg/mod/|/go[\d./-]*(?:x64/)?/src/(?:runtime|testing|reflect|net|sync)/"

    frames = (re.compile(rf"(?:Error Trace:\s+)?{place('go')}(?::| \+0x|$)"),)
    announcement = r"(?:[\w.-]+/)*[\w-]+\.([\w.()*]+)\([^()]*\)$"

    declarations = r"package \w+$|func [\w(].*\{$|type \w+ (?:struct|interface) \{$"
    defines = r"(?m:^func (?:\([^)]*\) )?(\w+)|^type (\w+) (?:struct|interface)\b)"
    binds = r"(?<![^\n])(?:func(?= [\w(])|type(?= \w+ (?:struct|interface)\b))"
    reads_environment = r"\bos\.(?:Getenv|LookupEnv)\("
    guards = r"\.Wait\(\)|\batomic\.[A-Z]|\bsort\.[A-Z]|\bslices\.Sort|\bsync\.(?:Once|Map)\b"
    drivers = r"^os/exec$|/chromedp$|/testcontainers-go$"

    message_prefix = r"^\w+\.go:\d+:\s+"
    slips = "panic"
    unparsable = r"\[(?:build|setup) failed\]|\.go:\d+:\d+: "
    network = r"\bdial (?:tcp|udp)\b.*: (?:no such host|i/o timeout)|net/http: TLS handshake"
    not_installed = r"executable file not found in [$%]PATH|missing go\.sum entry"
    comparisons = (
        r"\bgot:? (?P<actual>.{1,300}?)[,;]? want(?:ed)?:? (?P<expected>.+)",
        _UNTYPED + r"\) = (?P<actual>.{1,300}?)[,;] want(?:ed)?:? (?P<expected>.+)",
        _UNTYPED + r"^\s*got: +(?P<actual>.+)\n\s*want: +(?P<expected>.+)",
        _UNTYPED + r"\bwant:? (?P<expected>.{1,300}?)[,;] got:? (?P<actual>.+)",
        r"\A[Ee]xpected:? (?!.* to )(?P<expected>.{1,300}?)[,;]? (?:but )?got:? (?P<actual>.+)",
        r"\bexpected: (?P<expected>.+)\n\s*actual  : (?P<actual>.+)",  # testify
    )
    missing = {
        MissingKind.MODULE: [
            r"no required module provides package (?P<name>[^\s;:]+)",
            r"package (?P<name>\S+) is not in (?:std|GOROOT)",
        ],
        MissingKind.NAME: [
            rf"{_COMPILER_SAYS}undefined: (?:\w+\.)?(?P<name>\w+)$",
            r" has no field or method (?P<name>\w+)",
            r"unknown field (?P<name>\w+) in struct literal",
        ],
        MissingKind.ARGUMENT: [
            r"(?:not enough|too many) arguments in call to \S*?(?P<name>\w+)\b(?!\.)"
        ],
    }

    def races(self, text: str) -> list[Race]:
        reports = [_ACCESS.findall(each) for each in text.split(_RACE)[1:]]
        standard = tuple(set(_STANDARD_LIBRARY.findall(text))) if reports else ()
        return [
            Race(self._stack(one, standard), self._stack(other, standard))
            for one, other, *_ in (each for each in reports if len(each) >= 2)
        ]

    def _stack(self, access: str, standard: tuple[str, ...]) -> tuple[Frame, ...]:
        frames = filter(None, (self.frame(line.strip()) for line in access.split("\n")))
        return tuple(
            replace(
                each, library=each.path.startswith(standard) or bool(_FOREIGN.search(each.path))
            )
            for each in frames
        )

    def outline(self, path: str, source: str) -> Outline:
        from . import outline  # It loads a native parser, which most runs never need.

        return outline.outline(path, source)

    def trait_of_call(self, callee: str) -> Trait | None:
        from . import outline

        return outline.GRAMMAR.trait_of(callee)

    def resolve(self, importer: str, imported: Import, paths: PathMap) -> list[str]:
        return modules_of(paths).files(importer, imported.module)

    def owns(self, module: str, folder: str, paths: PathMap) -> bool:
        return module.startswith(UNTRACED) or modules_of(paths).may_hold(module)

    def embeds(self, path: str, paths: PathMap) -> bool:
        return modules_of(paths).embeds(path)

    def library_of(self, path: str) -> str:
        found = _DOWNLOADED.search(path)
        return found[1].replace("!", "") if found else ""  # The cache writes `A` as `!a`.

    def library_named(self, module: str) -> str:
        found = _MODULE.match(module)
        return found[0] if found else ""

    def defined_name(self, test_name: str) -> str:
        """A subtest is defined by its test, unless it is the method of a suite."""
        test, *subtests = test_name.split("/")
        return subtests[0] if subtests and re.match(r"Test[^a-z]", subtests[0]) else test
