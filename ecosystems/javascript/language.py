"""JavaScript and TypeScript."""

import posixpath
import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import ClassVar

from msgspec import DecodeError, Raw, Struct, json

from ...checkout.paths import PathMap
from ...plumbing.words import tokens
from ...schemas.bundle import MissingKind, Trait
from ..language import Language
from ..outline import Definition, Import, Kind, Outline
from .aliases import aliased
from .building import build_command

_COMPONENTS = (".vue", ".svelte")
_SCRIPT = re.compile(r"<script\b[^>]*>(.*?)</script>", re.DOTALL)
_MOST_MANIFESTS = 50
_ALIAS = re.compile(r"^[@~#$]\w*/")
_AT = r"(?P<path>.+):(?P<line>\d{1,9}):\d+"
# Node puts the place and the line of source before an error that it met while loading a file.
QUOTED_SOURCE = re.compile(r"\A.+\.[cm]?js:\d+\n.*\n[ \t]*\^*\n\n?(?=\w*Error\b)")


class _Manifest(Struct, rename="camel"):
    version: str = ""
    dependencies: dict[str, Raw] = {}
    dev_dependencies: dict[str, Raw] = {}


def _manifest(file: Path) -> _Manifest:
    try:
        return json.decode(file.read_text(encoding="utf-8-sig"), type=_Manifest)
    except (OSError, ValueError, DecodeError):
        return _Manifest()


class JavaScript(Language):
    suffixes = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", *_COMPONENTS)
    confusable_methods = (("push", "unshift"), ("pop", "shift"), ("trim", "trimStart", "trimEnd"))
    is_parsed = True

    declares_version: ClassVar = {
        "package.json": r'"node": *"[^"]*"',
        "tsconfig.json": r'"target": *"[^"]*"',
        ".nvmrc": r"^v?\d.*",
    }
    manifests = r"package\.json"
    lock_files = r"npm-shrinkwrap\.json"
    setup_files = r"\.nvmrc|\.node-version|(?:cypress|babel)\.config\.\w+"
    implicit_files = r"\.(?:vue|svelte)$"
    libraries = r"(?:^|/)node_modules/|^(?:node:|internal/.*\.js)"
    caches = r"\.(?:vite|vite-temp|vitest|cache|turbo|nx)"
    link_farms = "node_modules"
    temporary_caches = (
        r"jest(?:_\w+)?|tsx-\w+|(?:node|v8)-compile-cache.*|playwright-transform-cache.*"
    )

    frames = (
        re.compile(rf"at (?:async )?(?P<name>[^(]+) \({_AT}\)(?: \{{)?$"),
        re.compile(rf"at (?:async )?{_AT}(?: \{{)?$"),
        re.compile(rf"❯ (?:(?P<name>[^\s/]+) )?{_AT}$"),
        re.compile(  # where a compiler stopped
            r"(?:\W{0,4}\[ ?)?(?P<path>\S+\.[cm]?[jt]sx?):(?P<line>\d{1,9}):\d+(?::| ?\]| - )"
        ),
    )
    stopped_at = (
        r"SyntaxError: (\S+\.[cm]?[jt]sx?): .*\((\d{1,9}):\d+\)"
        r"|^(?:file://)?(/.+\.[cm]?js):(\d{1,9})$"
    )
    chained = r"(?m:^ *(?:\[cause\]|Caused by): (.+))"

    imports = r"import "
    defines = r"\b(?:function\*?|class) (\w+)|(?m:^(?:export )?(?:const|let|var|enum) (\w+))"
    binds = "import|function|class|const|let|var|enum"
    reads_environment = r"process\.env|import\.meta\.env"
    guards = r"\.then\(|\.sort\(|Promise\.all|\.abort\("
    dynamic = r"eval|glob|Reflect|Proxy|Worker|importActual|requireActual"
    drivers = "child_process|playwright|selenium|puppeteer"

    slips = r"(?:Type|Reference|Syntax|Range)Error"
    unparsable = (
        r"ParseError|Transform failed|Parse failure|PARSE_ERROR|invalid JS syntax|\bTS\d{4}\b"
    )
    network = r"net::ERR_|socket hang up|fetch failed"
    not_installed = r"spawn\w* \S+ ENOENT|NODE_MODULE_VERSION"
    comparisons = (
        r"^Expected[\w ]{0,20}: +(?P<expected>.+)\n+Received[\w ]{0,20}: +(?P<actual>.+)",
        r"\bexpected .{1,80} to throw error \w+ (?P<expected>.{1,300}) but got (?P<actual>.+)",
        r"\bexpected (?P<actual>.{1,600}?) to (?:be close to|be \w+ than(?: or equal to)?|be"
        r"|(?:deeply |strictly )?equal|contain|include|match(?: object)?|have a length of)"
        r" (?P<expected>.+?)(?: // .*| but got .*)?$",
    )
    missing = {
        MissingKind.MODULE: [
            r"(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url))"
            r" ['\"]?(?P<name>[^\s'\"]+)"
        ],
        MissingKind.NAME: [
            r"module '(?P<module>\S+)' does not provide an export named '(?P<name>\w+)'",
            r"\b(?P<name>\w+)'?\)? (?:is not (?:defined|a function|a constructor))",
        ],
    }

    def last_error(self, text: str) -> str:
        return QUOTED_SOURCE.sub("", text)

    def parses(self, path: str, source: str) -> bool:
        """An outline puts up with a small error, which the runner would not."""
        from .syntax import parse

        if path.endswith(_COMPONENTS):
            path, source = f"{path}.ts", "\n".join(_SCRIPT.findall(source))
        return not parse(path, source).has_error

    def outline(self, path: str, source: str) -> Outline:
        from . import outline  # It loads a native parser, which most runs never need.

        if not path.endswith(_COMPONENTS):
            return outline.outline(path, source)
        # Its scripts, on their own lines. The component is one definition that uses all of them.
        parts = _SCRIPT.split(source)
        ends = [source.count("\n", 0, found.start(1)) for found in _SCRIPT.finditer(source)]
        script = ""
        for line, part in zip(ends, parts[1::2], strict=True):
            script += "\n" * (line - script.count("\n")) + part
        found = outline.outline(f"{path}.ts", script)
        name = posixpath.basename(path).partition(".")[0]
        whole = Definition(path, name, Kind.FUNCTION, 1, source.count("\n") + 1, is_decorated=True)
        whole.names |= tokens(source)
        for each in found.definitions:
            each.path = path
        found.definitions.append(whole)
        return found

    def trait_of_call(self, callee: str) -> Trait | None:
        from . import facts

        return facts.trait_of(callee)

    def resolve(self, importer: str, imported: Import, paths: PathMap) -> list[str]:
        module = imported.module

        def files(name: str) -> list[str]:
            stem = re.sub(r"\.[cm]?js$", "", name)  # TypeScript imports `x.ts` as `x.js`.
            return [
                name,
                *(stem + index + end for index in ("", "/index") for end in self.suffixes),
            ]

        if module.startswith("."):
            folder = posixpath.dirname(importer)
            found = [posixpath.normpath(posixpath.join(folder, name)) for name in files(module)]
        else:
            found = [name for target in aliased(module, importer, paths) for name in files(target)]
            if paths.files.isdisjoint(found) and "/" in module:
                found = [
                    paths.locate(_ALIAS.sub("", name).lstrip("/")) or "" for name in files(module)
                ]
        return [file for file in found if file in paths.files][:1]

    def files_of_module(self, module: str, importer: str, paths: PathMap) -> list[str]:
        stem = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
        return [stem + posixpath.splitext(importer)[1]] if module.startswith(".") else []

    def package_of(self, path: str, paths: PathMap) -> str:
        folders = list(accumulate(path.split("/")[:-1], posixpath.join))
        return next((each for each in folders[::-1] if f"{each}/package.json" in paths.files), "")

    def build_command(self, packages: Sequence[str], paths: PathMap, start: str) -> str:
        return build_command(packages, paths, start)

    def library_of(self, path: str) -> str:
        return self.library_named(path.rpartition("node_modules/")[2]) * ("node_modules/" in path)

    def library_named(self, module: str) -> str:
        return "/".join(module.split("/")[: 1 + module.startswith("@")])

    def versions(self, root: Path, paths: PathMap, prefixes: Sequence[Path]) -> dict[str, str]:
        """Of the direct dependencies, which are few."""
        found: dict[str, str] = {}
        for path in sorted(paths.named("package.json"), key=len)[:_MOST_MANIFESTS]:
            own = _manifest(root / path)
            for name in sorted({*own.dependencies, *own.dev_dependencies} - found.keys()):
                places = (each / "node_modules" / name for each in ((root / path).parent, root))
                # A workspace's link leads out of every `node_modules`.
                real = (each for each in places if "node_modules" in each.resolve().parts)
                versions = (_manifest(each / "package.json").version for each in real)
                if version := next(filter(None, versions), ""):
                    found[name] = version
        return found

    def owns(self, module: str, folder: str, paths: PathMap) -> bool:
        beside = (posixpath.join(folder, module.partition(".")[0]) + end for end in self.suffixes)
        return module.startswith((".", "/", "@/", "~/")) or not paths.files.isdisjoint(beside)
