"""What the runners of an npm package share: their folder, their flags, and patterns for titles."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from msgspec import DecodeError, Struct, json

from ...checkout.files import Checkout
from ...checkout.folders import folders_above
from ...schemas.disturbance import Kind
from ...schemas.run import Launch, TestResult
from .. import stacks
from ..runner import SCRIPT, Hooking, Runner, Target, with_earlier_titles

_TEST_FILES = (  # the surer first
    re.compile(r"[._-](?:test|spec)\.[cm]?[jt]sx?$"),
    re.compile(r"(?:^|/)(?:tests?|__tests__)/"),
)
CONFIG_SUFFIXES = ("js", "cjs", "mjs", "ts", "cts", "mts", "json")
_NODE_FLAGS = r"--experimental-[\w-]+|--expose-gc"


class _Manifest(Struct):
    scripts: dict[str, str] = {}
    jest: object = None
    mocha: object = None


class NpmRunner(Runner):
    program: tuple[str, ...] = ()  # the words that start it, after `npx`
    in_script = ""  # a pattern for the word that starts it in a script of `package.json`
    settings = ""  # a pattern for its flags that take a value, and that a test may depend on
    switches = ""  # likewise, for those that take none
    disturbances = frozenset(
        {Kind.PAUSE, Kind.SEED, Kind.CLOCK, Kind.ZONE, Kind.PATIENCE, Kind.WAIT}
    )
    pauses_block = False

    def is_configured_in(self, folder: str, checkout: Checkout) -> bool:
        """Whether a folder has settings of its own for this runner."""
        return bool(getattr(_manifest(folder, checkout), self.name, None)) or any(
            posixpath.join(folder, f"{self.name}.config.{suffix}") in checkout.files
            for suffix in CONFIG_SUFFIXES
        )

    def folder(self, test: TestResult, checkout: Checkout) -> str:
        """The nearest folder above a test with settings for this runner, or a script for it."""
        return _folder_above(posixpath.dirname(test_file(test, checkout)), self, checkout)

    def after(self, words: list[str], earlier: list[list[str]], launch: Launch) -> list[str]:
        return with_earlier_titles(words, earlier)

    def hook(self, hooking: Hooking) -> dict[str, str]:
        """Node can't hold a test at a line, so the hook loads a version of its file that waits."""
        wait = hooking.disturbance.wait
        if not wait or not SCRIPT.search(wait.path) or not (hooking.root / wait.path).is_file():
            return {}
        source = (hooking.root / wait.path).read_text(encoding="utf-8", errors="replace")
        from .waiting import with_wait  # It loads a native parser, which most runs never need.

        version = hooking.home / "waiting-file"
        version.write_text(with_wait(wait.path, source, wait.line), encoding="utf-8")
        return {"WHYRED_HOOK_WAITING_FILE": str(version)}

    def start(self, target: Target) -> list[str]:
        """The runner with its settings: as it was seen to start, or as its package starts it."""
        if target.launch.words:
            return list(target.launch.words)
        script = self.script(target.launch.folder, target.checkout)
        at = next((n for n, word in enumerate(script) if re.fullmatch(self.in_script, word)), 0)
        variables = [word for word in script[:at] if re.match(r"\w+=", word)]
        if for_node := [word for word in script[:at] if re.fullmatch(_NODE_FLAGS, word)]:
            variables.append(f"NODE_OPTIONS={' '.join(for_node)}")
        program = self.started_by(script[at] if script else "", target.checkout)
        return [*["env"] * bool(variables), *variables, *program, *self._settings_in(script[at:])]

    def started_by(self, word: str, checkout: Checkout) -> list[str]:
        """What starts it outside a script, where `word` does within one."""
        return ["yarn" if ".yarnrc.yml" in checkout.files else "npx", *self.program]

    def script(self, folder: str, checkout: Checkout) -> list[str]:
        """The command that starts this runner, in `test` or else in the likeliest script."""
        scripts = _manifest(folder, checkout).scripts
        names = sorted(scripts, key=lambda name: (not name.startswith("test"), len(name)))
        commands = (words for name in names for words in _commands(scripts[name]))
        return next((each for each in commands if self.is_started_by(each)), list[str]())

    def is_started_by(self, words: list[str]) -> bool:
        return any(re.fullmatch(self.in_script, word) for word in words)

    def _settings_in(self, words: list[str]) -> Iterator[str]:
        for word, following in pairwise([*words, ""]):
            if re.fullmatch(rf"(?:{self.settings})=.*|{self.switches or '(?!)'}", word):
                yield word
            elif following and re.fullmatch(self.settings, word):
                yield from (word, following)


def test_file(test: TestResult, checkout: Checkout) -> str:
    """A test's file: as the report names it, or else the outermost test file on the stack."""
    if test.file:
        return test.file
    frames = (each for each in reversed(stacks.parse(test.error.stack)) if not each.library)
    files = [file for each in frames if (file := checkout.paths.locate(each.path))]
    return next(chain(*(filter(each.search, files) for each in _TEST_FILES)), "")


def file_argument(target: Target) -> str:
    """The test's file, from the launch's folder."""
    folder = f"{target.launch.folder}/"
    file = target.file or test_file(target.test, target.checkout).removeprefix(folder)
    return f"./{file}" if file.startswith("-") else file


def titles_pattern(titles: Sequence[str], separator: str = " ") -> str:
    """A pattern for the titles of a test's groups and its own, which fits on a line."""
    escaped = (re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", title) for title in titles)
    return separator.join(escaped).replace("\n", r"\n").replace("\t", r"\t")


@lru_cache(maxsize=4096)
def _folder_above(start: str, runner: NpmRunner, checkout: Checkout) -> str:
    fitting = (
        folder
        for folder in (start, *folders_above(start))
        if folder and f"{folder}/".startswith(checkout.subfolder)
        if runner.is_configured_in(folder, checkout) or runner.script(folder, checkout)
    )
    return next(fitting, checkout.subfolder)


@lru_cache(maxsize=4096)
def _manifest(folder: str, checkout: Checkout) -> _Manifest:
    try:
        text = checkout.read(posixpath.join(folder, "package.json"))
        return json.decode(text or "{}", type=_Manifest)
    except DecodeError:
        return _Manifest()


def _commands(script: str) -> Iterator[list[str]]:
    """A script's commands, without the words that only a shell can give a value."""
    for command in re.split(r"&&|\|\|?|;", script):
        try:
            yield ["" if re.search(r"[$`]", word) else word for word in shlex.split(command)]
        except ValueError:
            continue
