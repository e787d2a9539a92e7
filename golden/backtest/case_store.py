"""Keeps a backtest's cases as one application in the golden layout, with its progress."""

import os
import shutil
from itertools import count
from pathlib import Path

from msgspec import DecodeError, Struct, field, json

from ...checkout.files import Checkout
from ...checkout.sealed_source import results_without_sealed
from ...ecosystems.formats import ctrf
from ...plumbing.late_secrets import learn_from_results, redacted
from ...plumbing.sanitise import sanitise
from ...plumbing.storage import version_of, write_atomically
from ...sandbox.content import LINK
from ...sandbox.settings import CannotRun
from ..case import HOSTED_CHECKOUT, Case, Label, Reruns
from .evidence import Made, NoCase
from .replay import Replay, Results
from .trees import Version

_VERSION = 1
_LONGEST_MESSAGE = 5000


class _Progress(Struct):
    """This is the content of `backtest.json`."""

    version: int
    base: str  # the commit that `base/` holds
    command: str
    tried: set[str]  # the names of cases, whether or not they were borne out
    why_not: dict[str, str] = field(default_factory=dict[str, str])  # for those that were not


class _Earlier(Struct):
    """This is an entry of `main.json`, which lists the commits that lead up to a red base."""

    message: str
    patch: bytes  # from the base to this commit
    breaks: bool


def projects_in(out: Path) -> list[Path]:
    """Lists the folders that backtests have made, one for each project."""
    return [file.parent for file in sorted(out.glob("*/backtest.json"))]


class CaseStore:
    def __init__(self, folder: Path, replay: Replay) -> None:
        """Where another repository of the same name has the folder, a number is added to it."""
        self._replay, self._checkout = replay, Checkout(replay.root)
        for number in count(1):
            self._folder = folder if number == 1 else folder.with_name(f"{folder.name}-{number}")
            self._progress = self._read() or _Progress(_VERSION, replay.head, "", set())
            if replay.trees.has(self._progress.base):
                break
        if self._progress.command != replay.settings.command:  # Another may bear out more.
            self._progress.command = replay.settings.command
            made = self._folder.glob("cases/*/case.json")
            self._progress.tried, self._progress.why_not = {e.parent.name for e in made}, {}
        if not self._file.exists():
            self._write_base()
        self._save()

    @property
    def _file(self) -> Path:
        return self._folder / "backtest.json"

    def why_not(self, name: str) -> str:
        """Says why this case could not be made, or nothing if that is not known."""
        return self._progress.why_not.get(name, "")

    def has_tried(self, name: str) -> bool:
        return name in self._progress.tried

    def case(self, name: str) -> Case | None:
        folder = self._folder / "cases" / name
        return Case.read(folder) if (folder / "case.json").exists() else None

    def history_of(self, case: Case) -> list[Version]:
        """Returns a case's commits, oldest first. The last is the change."""
        patched = self._replay.trees.patched
        base = patched(self._progress.base, (case.folder / "setup.diff").read_bytes())
        tree = patched(base, (case.folder / "change.diff").read_bytes())
        main = [Version(base, "Earlier work")]
        if (file := case.folder / "main.json").exists():
            earlier = json.decode(file.read_bytes(), type=list[_Earlier])
            main = [Version(patched(base, e.patch), e.message, e.breaks) for e in earlier]
        return [*main, Version(tree, case.label.commit_message)]

    def put(self, name: str, kind: str, made: Made | NoCase) -> None:
        if isinstance(made, Made):
            self._write_case(self._folder / "cases" / name, kind, made)
        else:
            self._progress.why_not[name] = made.why
        self._progress.tried.add(name)
        self._save()

    def _read(self) -> _Progress | None:
        try:
            if version_of(text := self._file.read_text(encoding="utf-8")) > _VERSION:
                raise CannotRun(f"{self._file} is from a newer whyred")
            return json.decode(text, type=_Progress)
        except FileNotFoundError:
            if (self._folder / "cases").exists():
                raise CannotRun(f"{self._folder} holds other cases. Give another `--out`") from None
            return None
        except DecodeError as error:
            raise CannotRun(
                f"{self._file} can't be read ({error}). Give another `--out`"
            ) from error

    def _save(self) -> None:
        write_atomically(self._file, json.encode(self._progress, order="deterministic"))

    def _write_base(self) -> None:
        trees, base = self._replay.trees, self._folder / "base"
        shutil.rmtree(base, ignore_errors=True)
        for path, content in trees.contents(trees.files(self._progress.base)).items():
            (file := base / path).parent.mkdir(parents=True, exist_ok=True)
            if content.mode == LINK:
                file.symlink_to(os.fsdecode(content.data))
            else:
                file.write_bytes(content.data)
                file.chmod(content.mode & 0o777)

    def _write_case(self, folder: Path, kind: str, made: Made) -> None:
        red, trees = made.red, self._replay.trees
        learn_from_results([*red.before, *red.after])
        label = Label(
            owner=made.quadrant.owner,
            determinism=made.quadrant.determinism,
            mine=made.is_mine,
            bucket=kind,
            runner=red.test.runner,
            report="report.json",
            test=redacted(red.test).title,
            history=(f"{folder.name}.json",) if made.is_mine else (),
            reruns=Reruns(2, 2),
            culprit=made.culprit,
            commit_message=sanitise(made.commit.message, _LONGEST_MESSAGE),
            why=made.why,
        )
        for name in label.history:
            write_atomically(self._folder / "runs" / name, self._report(red.before))
        if main := [
            _Earlier(sanitise(message, _LONGEST_MESSAGE), trees.patch(red.base, tree), breaks)
            for tree, message, breaks in made.main
        ]:
            write_atomically(folder / "main.json", json.encode(main))
        write_atomically(folder / label.report, self._report(red.after))
        write_atomically(folder / "setup.diff", trees.patch(self._progress.base, red.base))
        write_atomically(folder / "change.diff", trees.patch(red.base, red.tree))
        write_atomically(folder / "case.json", json.format(json.encode(label)) + b"\n")

    def _report(self, results: Results) -> bytes:
        tests = [*map(redacted, results_without_sealed(results, self._checkout))]
        return ctrf.write(tests).replace(f"{self._replay.root}/", f"{HOSTED_CHECKOUT}/").encode()
