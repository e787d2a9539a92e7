"""Reads a labelled case from disk, and builds the repository that it describes."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..checkout.git import GitError
from ..plumbing.storage import write_atomically
from ..plumbing.text import decode
from ..schemas.proof import Findings, Trigger
from ..schemas.verdict import Determinism, Owner, Quadrant

HOSTED_CHECKOUT = "/home/runner/work/app/app"  # where the reports of cases say that they ran
_FINDINGS_VERSION = 2
_T = TypeVar("_T")


class CaseError(Exception):
    pass


class Reruns(Struct, frozen=True):
    failed: int
    of: int


class Label(Struct, frozen=True, kw_only=True):
    """This is `case.json`. A classifier sees only its commit message, and only through git."""

    owner: Owner
    determinism: Determinism
    mine: bool | None = None
    bucket: str = ""
    runner: str = ""
    report: str
    test: str
    history: tuple[str, ...] = ()
    reruns: Reruns | None = None
    culprit: str | None = None
    commit_message: str = "Update"
    why: str = ""
    repository: str = ""

    @property
    def quadrant(self) -> Quadrant:
        return Quadrant((self.owner, self.determinism))

    @property
    def kind(self) -> str:
        """Names the kind of cause. A case without a bucket is of its verdict's kind."""
        return self.bucket or self.quadrant.label


class _Kept(Struct, frozen=True):
    """This is `findings.json`, which keeps what experiments showed where the case was made."""

    version: int
    findings: Findings


@dataclass(frozen=True)
class Case:
    folder: Path
    label: Label

    @classmethod
    def read(cls, folder: Path) -> "Case":
        return cls(folder, _decoded(folder / "case.json", Label))

    @property
    def app(self) -> Path:
        return self.folder.parents[1]

    @property
    def project(self) -> str:
        """Names the project. Folders named `click` and `click@2019` are one project."""
        return self.app.name.partition("@")[0]

    @property
    def name(self) -> str:
        return f"{self.app.name}/{self.folder.name}"

    @property
    def findings(self) -> Findings | None:
        file = self.folder / "findings.json"
        if not file.exists():
            return None
        kept = _decoded(file, _Kept)
        if kept.version > _FINDINGS_VERSION:
            raise CaseError(f"{file} is from a newer whyred")
        return _migrated(file, kept.findings) if kept.version == 1 else kept.findings

    def keep(self, findings: Findings) -> None:
        kept = msgspec.json.encode(_Kept(_FINDINGS_VERSION, findings))
        write_atomically(self.folder / "findings.json", kept)

    def check_out(self, repo: Path, *, changed: bool = True) -> None:
        """Build, in a scratch folder, a repository whose HEAD is the commit under test."""
        try:
            shutil.copytree(self.app / "base", repo, symlinks=True, copy_function=_copy)
            for folder, _, _ in os.walk(repo):
                Path(folder).chmod(0o755)  # The cases themselves may be read-only.
            git(repo, "init", "--initial-branch=main")
            commits = (("setup.diff", "Earlier work"), ("change.diff", self.label.commit_message))
            for name, message in commits[: 1 + changed]:
                diff = self.folder / name
                if diff.exists() and diff.stat().st_size:
                    git(repo, "apply", str(diff.resolve()))
                git(repo, "add", "--all", "--force")
                git(
                    repo, "commit", "--allow-empty", "--allow-empty-message", f"--message={message}"
                )
        except (OSError, GitError) as error:
            raise CaseError(f"{self.folder}: {error}") from error


def find(root: Path) -> list[Case]:
    """Reads the cases of one application, or of a folder of applications."""
    root = root.resolve()
    files = sorted(root.glob("*/cases/*/case.json")) or sorted(root.glob("cases/*/case.json"))
    return [Case.read(file.parent) for file in files]


def _migrated(file: Path, findings: Findings) -> Findings:
    """Version 1 knew one kind of trigger, and kept it as an assignment in a field of its own."""
    stored: dict[str, Any] = _decoded(file, dict[str, Any])
    if not (assignment := stored["findings"].get("hash_seed")):
        return findings
    name, _, value = assignment.partition("=")
    proof = replace(findings.proof, trigger=Trigger("hash-seed", f"the hash seed `{assignment}`"))
    return replace(findings, proof=proof, variables={name: value})


def _decoded(file: Path, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(decode(file.read_bytes()) or "", type=kind)
    except (OSError, msgspec.DecodeError) as error:
        raise CaseError(f"{file}: {error}") from error


def _copy(source: str, dest: str) -> None:
    """Copies a file. The copy is writable, and is executable if the original is."""
    Path(shutil.copyfile(source, dest)).chmod(Path(source).stat().st_mode & 0o111 | 0o644)


def git(repo: Path, *arguments: str) -> None:
    """Runs git in a scratch repository, without the user's hooks, identity or signing key."""
    from git import Git  # It raises where git is not installed, and `whyred demo` runs there too.

    settings = (
        "user.name=dev",
        "user.email=dev@example.com",
        "commit.gpgsign=false",
        "core.autocrlf=false",
        "core.hooksPath=none",
    )
    options = [word for setting in settings for word in ("-c", setting)]
    words = ["git", "--git-dir=.git", "--work-tree=.", *options, *arguments]
    program: Any = Git(repo)
    status, _, complaint = program.execute(words, with_extended_output=True, with_exceptions=False)
    if status:
        raise GitError(complaint)
