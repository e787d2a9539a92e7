"""JavaScript and TypeScript."""

import posixpath
import re
from itertools import accumulate

from ....schemas.bundle import MissingKind
from ..checkout.paths import PathMap
from .language import Language
from .outline import Import, Outline

_ALIAS = re.compile(r"^[@~#$]\w*/")
_AT = r"(?P<path>.+):(?P<line>\d{1,9}):\d+"


class JavaScript(Language):
    suffixes = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
    is_parsed = True

    manifests = r"package\.json"
    lock_files = r"npm-shrinkwrap\.json"
    setup_files = r"\.nvmrc|\.node-version|(?:cypress|babel)\.config\.\w+"
    libraries = r"(?:^|/)node_modules/|^(?:node:|internal/.*\.js)"
    caches = r"\.(?:vite|vite-temp|vitest|cache|turbo|nx)"
    link_farms = "node_modules"

    frames = (
        re.compile(rf"at (?:async )?(?P<name>[^(]+) \({_AT}\)(?: \{{)?$"),
        re.compile(rf"at (?:async )?{_AT}(?: \{{)?$"),
        re.compile(rf"❯ (?:(?P<name>[^\s/]+) )?{_AT}$"),
        re.compile(  # where a compiler stopped
            r"(?:\W{0,4}\[ ?)?(?P<path>\S+\.[cm]?[jt]sx?):(?P<line>\d{1,9}):\d+(?::| ?\]| - )"
        ),
        re.compile(
            r"SyntaxError: (?P<path>\S+\.[cm]?[jt]sx?): .*\((?P<line>\d{1,9}):\d+\)$"
        ),  # Babel
    )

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

    def outline(self, path: str, source: str) -> Outline:
        from . import javascript_outline  # It loads a native parser, which most runs never need.

        return javascript_outline.outline(path, source)

    def resolve(self, importer: str, imported: Import, paths: PathMap) -> list[str]:
        module = imported.module
        stem = re.sub(r"\.[cm]?js$", "", module)  # TypeScript imports `x.ts` as `x.js`.
        names = [module, *(stem + index + end for index in ("", "/index") for end in self.suffixes)]
        if module.startswith("."):
            folder = posixpath.dirname(importer)
            found = (posixpath.normpath(posixpath.join(folder, name)) for name in names)
        elif "/" in module:
            found = (paths.locate(_ALIAS.sub("", name).lstrip("/")) for name in names)
        else:
            return []
        return [file for file in found if file and file in paths.files][:1]

    def package_of(self, path: str, paths: PathMap) -> str:
        folders = list(accumulate(path.split("/")[:-1], posixpath.join))
        return next((each for each in folders[::-1] if f"{each}/package.json" in paths.files), "")

    def owns(self, module: str, folder: str, paths: PathMap) -> bool:
        beside = (posixpath.join(folder, module.partition(".")[0]) + end for end in self.suffixes)
        return module.startswith((".", "/", "@/", "~/")) or not paths.files.isdisjoint(beside)
