"""Keeps an experiment's Maven from publishing anything, and from using what was installed."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

_BUILDS = re.compile(  # A phase, a goal that builds or tests, or one that runs what tests may need.
    r"[^:]+|(?:.*[:-])?(?:surefire|failsafe|compiler|resources)[:-].*|.*:(?:run|start|stop|java)"
)
_PUBLISHES = {"deploy": "install", "site-deploy": "site"}


def contained(
    java: list[str], options: list[list[str]], goals: list[str], folder: Path, artifacts: list[str]
) -> list[str]:
    """The command line, with a local repository in `folder` that lacks the project's artifacts."""
    if not (goals := [_PUBLISHES.get(each, each) for each in goals if _BUILDS.fullmatch(each)]):
        sys.exit(0)
    words = [word for option in options for word in option]
    repository = folder / "repository"
    if not repository.exists():
        own = [each.split("/") for each in artifacts]
        _link(_local_repository([*java, *_configured(), *words]), repository, own)
    if any(re.match(r"-pl|--projects", word) for word in words):
        words.append("--also-make")
    return [
        *words,
        *goals,
        "--offline",
        f"-Dmaven.repo.local={repository}",
        "-Dmaven.repo.local.tail=",
        "-Dmaven.install.skip=false",
    ]


def _link(source: Path, dest: Path, left_out: list[list[str]]) -> None:
    """Link all of a folder, but for these paths."""
    dest.mkdir()
    for entry in source.glob("[!.]*"):
        within = [path[1:] for path in left_out if entry.match(path[0])]
        if not within:
            (dest / entry.name).symlink_to(entry.absolute())
        elif all(within):
            _link(entry, dest / entry.name, within)


def _configured() -> list[str]:
    file = Path(os.environ.get("MAVEN_PROJECTBASEDIR", ""), ".mvn/maven.config")
    return file.read_text(encoding="utf-8").split() if file.exists() else []


def _local_repository(words: list[str]) -> Path:
    """As the last of these words to name it has it, or else the settings."""
    line = "\0".join(["", f"-Duser.home={Path.home()}", *words])

    def given(pattern: str) -> list[str]:
        return re.findall(rf"\0(?:{pattern})([^\0]+)", line)[::-1]

    def defined(name: str) -> list[str]:
        return given(rf"(?:-D\0?|--define[\0=]){re.escape(name)}=")

    def value(found: re.Match[str]) -> str:
        return [*defined(found[1]), os.environ.get(found[1].removeprefix("env."), "")][0]

    def candidates() -> Iterator[str]:
        yield from defined("maven.repo.local")
        settings = [
            [*given(r"-s\0|--settings[\0=]"), "${user.home}/.m2/settings.xml"][0],
            [*given(r"-gs\0|--global-settings[\0=]"), "${maven.home}/conf/settings.xml"][0],
        ]
        for file in filter(Path.exists, map(expanded, settings)):
            yield ElementTree.parse(file).findtext("{*}localRepository", "").strip()
        yield "${user.home}/.m2/repository"

    def expanded(path: str) -> Path:
        return Path(re.sub(r"\$\{(.*?)\}", value, path))

    return expanded(next(filter(None, candidates())))
