"""Java's source. For its builds, stacks and errors, see `language.py`."""

import re

from ...checkout.paths import PathMap
from ...schemas.bundle import Trait
from ..language import Language
from ..outline import UNTRACED, Import, Outline
from .java_classes import OUTSIDE_JAVA, classes_of

_ACCESS = "(?:public|protected|private)"
_TYPED = (
    r" (?:static |final |synchronized )*(?:void|boolean|int|long|double|[A-Z][\w<>\[\], ?]{0,80}) "
)


class Java(Language):
    suffixes = (".java",)
    is_parsed = True

    implicit_files = r"(?:module|package)-info\.java$"

    declarations = rf"package [\w.]+;$|@Override$|{_ACCESS}{_TYPED}\w+\(.*\{{$"
    defines = rf"\b{_ACCESS}{_TYPED}(\w+)"
    binds = rf"{_ACCESS}(?={_TYPED}\w)"
    reads_environment = r"\bSystem\.getenv\("
    guards = (
        r"\bsynchronized \(|(?:public|private|static) (?:synchronized|volatile)\b"
        r"|\bAtomic(?:Integer|Long|Boolean|Reference)\b|\b(?:Concurrent|Linked)HashMap\b"
    )
    drivers = (
        r"^(?:org\.springframework\.(?:boot\.)?test"
        r"|io\.(?:quarkus|micronaut)\.test|io\.restassured)\."
    )

    def outline(self, path: str, source: str) -> Outline:
        from . import java_outline  # It loads a native parser, which most runs never need.

        return java_outline.outline(path, source)

    def trait_of_call(self, callee: str) -> Trait | None:
        from . import java_outline

        return java_outline.GRAMMAR.trait_of(callee)

    def resolve(self, importer: str, imported: Import, paths: PathMap) -> list[str]:
        return classes_of(paths).files(imported.module.removeprefix(UNTRACED), importer)

    def owns(self, module: str, folder: str, paths: PathMap) -> bool:
        classes = classes_of(paths)
        if module == UNTRACED + OUTSIDE_JAVA:
            return classes.has_other_callers
        return module.startswith(UNTRACED) or bool(classes.files(module.replace("/", ".")))

    def embeds(self, path: str, paths: PathMap) -> bool:
        return "/resources/" in f"/{path}"

    def defined_name(self, test_name: str) -> str:
        """Without the types and the index of its arguments, as in `adds(int)[2]`."""
        return re.sub(r"(?<=\w)[(\[{].*", "", test_name)
