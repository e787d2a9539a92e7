"""Gets between a build tool's script and Java, and finds the reports that the build then wrote.

Maven, Gradle and their wrappers share no variable for arguments, but all start the `java` of
`JAVA_HOME`. So that leads to a stand-in, which first sets it back.
"""

import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Struct, json

from ..reading.documents import without_lone_surrogates
from ..runner import Hooking
from ..stand_in import write_stand_in
from .build_tool import Steering
from .hooks.whyred_java import reports_in

_STAND_IN = """\
{restore}
case " $* " in
  *" -Dmaven.multiModuleProjectDirectory="*) exec {hook} mvn {java} "$@" ;;
  *" -Dorg.gradle.appname="*) exec {hook} gradle {java} "$@" ;;
esac
exec {java} "$@"
"""
_SET_BY_SCRIPTS = re.compile(r"MAVEN_|M2_HOME|MVNW_|JAVA_HOME|CLASSPATH|APP_")


class Build(Struct):
    """One launch of a tool, as `hooks/whyred_java.py` noted it."""

    tool: str
    folder: str
    options: list[list[str]]
    environment: dict[str, str]
    earlier: dict[str, int]  # the reports that were there before it, with their times

    @property
    def variables(self) -> dict[str, str]:
        return {k: v for k, v in self.environment.items() if not _SET_BY_SCRIPTS.match(k)}


def stand_in(hooking: Hooking, tools: Mapping[str, Steering]) -> dict[str, str]:
    """Write the stand-in for `java`, and return the variables that lead to it."""
    home = hooking.outer.get("JAVA_HOME")
    java = shutil.which("java", path=f"{home}/bin" if home else hooking.outer.get("PATH"))
    if not java:
        return {}
    plan = {
        "root": str(hooking.root),
        "reports": str(hooking.reports),
        "is_experiment": hooking.is_experiment,
        "tools": {name: each._asdict() for name, each in tools.items()},
    }
    (hooking.home / "java.json").write_bytes(json.encode(plan))
    if not (ours := hooking.home / "java").exists():
        _mirror(Path(home).absolute() if home else Path(java).resolve().parents[1], ours)
        text = _STAND_IN.format(
            restore=f"export JAVA_HOME={shlex.quote(home)}" if home else "unset JAVA_HOME",
            hook=shlex.join([sys.executable, "-BES", str(hooking.home / "whyred_java.py")]),
            java='"$JAVA_HOME/bin/java"' if home else "java",
        )
        write_stand_in(ours / "bin/java", text, hooking.outer)
    return {"JAVA_HOME": str(ours)}


def has_started(hooking: Hooking) -> bool:
    return any(hooking.reports.glob("*.build"))


def written(hooking: Hooking) -> Iterator[tuple[Build, Path]]:
    """The reports that were written under the hook, in that order, each with its launch."""
    notes = sorted(hooking.reports.glob("*.build"), key=lambda each: -each.stat().st_mtime_ns)
    texts = (without_lone_surrogates(each.read_text("utf-8")) for each in notes)
    builds = [json.decode(each, type=Build) for each in texts]
    now = reports_in(str(hooking.root)) if builds else {}
    for file in sorted(now, key=now.__getitem__):
        if build := next((each for each in builds if each.earlier.get(file) != now[file]), None):
            yield build, Path(file)


def _mirror(home: Path, ours: Path) -> None:
    """Links to all of a JDK but its `java`."""
    (ours / "bin").mkdir(parents=True)
    for each in (*home.glob("*"), *home.glob("bin/*")):
        if each not in (home / "bin", home / "bin/java"):
            (ours / each.relative_to(home)).symlink_to(each)
