"""`dotnet test`, with xUnit.net, NUnit or MSTest."""

import posixpath
import re
from functools import lru_cache

from msgspec.structs import replace

from ...checkout.files import Checkout
from ...checkout.folders import folders_above, relative
from ...checkout.paths import PathMap
from ...schemas.run import TestResult
from ..homes import file_on_stack, nearest_with
from ..reading.xml_cases import Case
from ..runner import Identity, Runner, Target

_TEST_FILE = re.compile(r"(?i)(?:test|spec)s?[./]")
_CLASS = re.compile(r"\w[\w.+]*")
_METHOD = re.compile(r"(?P<name>\w+)(?P<arguments> ?\(.*)?", re.DOTALL)
_RENAMES = re.compile(r"\bTestName\s*=|\.SetName\(")  # NUnit then filters by that name.
# Under Microsoft.Testing.Platform each framework has filters of its own.
_OTHER_FILTERS = re.compile(
    r'"runner"\s*:\s*"Microsoft\.Testing\.Platform"|<TestingPlatformDotnetTestSupport>\s*true|"TUnit"',
    re.IGNORECASE,
)


class Dotnet(Runner):
    name = "dotnet"
    config_files = r"[^/]*\.runsettings|xunit\.runner\.json"

    def signs(self, case: Case) -> bool:
        return case.suites[-1].get("name", "").endswith(".dll")

    def identify(self, case: Case, paths: PathMap) -> Identity:
        found = super().identify(case, paths)
        return found if found.file else replace(found, file=file_on_stack(case, paths, _TEST_FILE))

    def group(self, owner: str) -> str:
        return owner.rpartition(".")[2]

    def file_of(self, owner: str, paths: PathMap) -> str:
        """The file named after the class. Among several, the one in its namespace."""
        namespace, _, name = owner.partition("+")[0].rpartition(".")
        files = [each for suffix in (".cs", ".fs", ".vb") for each in paths.named(name + suffix)]
        if len(files) > 1:
            declared = re.compile(rf"(?i:namespace) {re.escape(namespace)}(?![\w.])")
            files = [each for each in files if declared.search(paths.read(each) or "")]
        return files[0] if len(files) == 1 else ""

    def command(self, target: Target) -> list[str]:
        """Frameworks write arguments each in their own way, so all rows of a method run."""
        test, checkout = target.test, target.checkout
        method = _METHOD.fullmatch(target.name.removeprefix(f"{test.scope}."))
        if not method or not _CLASS.fullmatch(test.scope):
            return []
        file = test.file or self.file_of(test.scope, checkout.paths)
        source, project = checkout.read(file), _project_of(file, test, checkout)
        if source and not re.search(rf"\b{method['name']}\s*[(<]", source):
            return []  # It may be a display name.
        has_title = test.names[:-1] not in ((), (self.group(test.scope),))
        if has_title and (not source or _RENAMES.search(source)):
            return []
        if _has_other_filters(project, checkout):
            return []
        full = f"{test.scope}.{method['name']}"
        only = f"FullyQualifiedName={full}"
        only += rf"|FullyQualifiedName~{full}\(" if method["arguments"] else ""
        place = [relative(project, target.launch.folder)] if project else []
        place = [f"./{each}" if each.startswith(("-", "@")) else each for each in place]
        return ["dotnet", "test", *place, "--filter", only]


def _project_of(file: str, test: TestResult, checkout: Checkout) -> str:
    """The only project in the nearest folder that has one, or else that of the namespace."""
    projects = _projects(checkout.paths)
    if file in checkout.files:
        found = projects.get(next(filter(projects.__contains__, folders_above(file)), ""), [])
    else:
        named = {_stem(each): each for folder in projects.values() for each in folder}
        fitting = [name for name in named if test.scope.startswith(f"{name}.")]
        found = [named[name] for name in fitting if re.search(r"(?:Test|Spec)s?$", name)]
    return found[0] if len(found) == 1 else ""


def _stem(path: str) -> str:
    return posixpath.basename(path).rpartition(".")[0]


@lru_cache(maxsize=4)
def _projects(paths: PathMap) -> dict[str, list[str]]:
    """The project files, by their folders."""
    found: dict[str, list[str]] = {}
    for path in paths.files:
        if path.endswith((".csproj", ".fsproj", ".vbproj")):
            found.setdefault(posixpath.dirname(path), []).append(path)
    return found


def _has_other_filters(project: str, checkout: Checkout) -> bool:
    settings = [
        posixpath.join(nearest_with(checkout, project, name) or "", name)
        for name in ("global.json", "Directory.Build.props")
    ]
    return any(_OTHER_FILTERS.search(checkout.read(each) or "") for each in (project, *settings))
