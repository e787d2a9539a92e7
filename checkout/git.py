"""The only door to git. It runs commands that read, and no program that a repository names."""

import re
from collections.abc import Iterable, Iterator, Set
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")

_MOST_MESSAGES = 20
_SUBMODULE = "160000"
# Porcelain `diff` and `status` are absent because they rewrite the index.
_READING = frozenset(
    {"cat-file", "check-attr", "diff-index", "diff-tree", "log", "ls-files"}
    | {"merge-base", "rev-list", "rev-parse"}
)
_PATCH = (
    *("--patch", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color"),
    *("--ignore-submodules", "--src-prefix=a/", "--dst-prefix=b/"),
)
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
}
_HASH = re.compile(r"[0-9a-f]{40,64}")
_STAGED = re.compile(r"\d+ (\w+) \d\t([^\0]+)\0(?:  .*\n)*?  size: (\d+).*\n")
_RAW = re.compile(r":(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0")
_OUTSIDE = re.compile(r"^(?:/|[A-Za-z]:|$)|(?:^|/)\.\.(?:/|$)|\0")
_LONGEST_ARGUMENTS = 24_000  # Windows allows a command 32,767 characters.


class ChangedFile(NamedTuple):
    path: str
    old_path: str
    old_mode: int = 0  # 0 for a new file
    old_blob: str = ""
    is_submodule: bool = False


class Stored(NamedTuple):
    mode: int
    blob: str


class Difference(NamedTuple):
    path: str
    old: Stored | None
    new: Stored | None


class Staged(NamedTuple):
    blob: str
    size: int  # of the working tree's file when git last saw it; 0 if it never did


class GitError(Exception):
    pass


class Git:
    def __init__(self, root: Path) -> None:
        try:
            import git  # Slow, and it raises where git is not installed.
        except ImportError as error:
            raise GitError("git is not installed") from error
        self.root = root
        self._git: Any = git.Git(root)
        self._settings = ["core.quotePath=false", "core.fsmonitor=false", "log.showSignature=false"]
        self._settings += ["protocol.allow=never", f"safe.directory={root.as_posix()}"]
        self._settings += ["core.bigFileThreshold=50m"]  # A larger file is compared as binary.
        self._settings += self._disabled_filters()
        self._read("rev-parse", "--git-dir")

    def files(self) -> list[str]:
        listing = self._read("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return listing.split("\0")[:-1]

    def tracked(self) -> list[str]:
        return self._read("ls-files", "-z", "--cached").split("\0")[:-1]

    def index(self) -> dict[str, Staged]:
        listing = self._read("ls-files", "-z", "--stage", "--debug")
        return {path: Staged(blob, int(size)) for blob, path, size in _STAGED.findall(listing)}

    def staged_since(self, base: str) -> set[str]:
        """The files whose stored form differs between `base` and the index."""
        listing = self._read("diff-index", "--cached", "--name-only", "-z", _hash(base), "--")
        return set(listing.split("\0")[:-1])

    def filtered(self, paths: Iterable[str]) -> set[str]:
        """Those with a `filter` attribute, by the working tree's rules or by the index's."""
        given = "".join(f"{path}\0" for path in paths if not _OUTSIDE.search(path))
        found: set[str] = set()
        for rules in ([], ["--cached"]) if given else ():
            fields = self._read("check-attr", "-z", "--stdin", *rules, "filter", given=given)
            found |= {
                path
                for path, value in re.findall(r"([^\0]+)\0filter\0([^\0]*)\0", fields)
                if value not in ("unspecified", "unset")
            }
        return found

    def data(self, commit: str, path: str) -> bytes | None:
        """A file as a commit stores it."""
        status, output, _ = self._execute("cat-file", "blob", f"{_hash(commit)}:{path}")
        return None if status else output

    def untracked(self) -> list[str]:
        return self._read("ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]

    def ignored(self) -> list[str]:
        """A folder that is ignored as a whole stands for all that is in it."""
        listing = self._read(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        )
        return [path.rstrip("/") for path in listing.split("\0")[:-1]]

    def changed_files(self, base: str) -> Iterator[ChangedFile]:
        """From `base` to the working tree. A file that was only touched may be among them."""
        listing = self._read(
            "diff-index", "--raw", "-z", "--no-abbrev", "--find-renames", _hash(base), "--"
        )
        fields = iter(listing.split("\0")[:-1])
        for header in fields:
            old_mode, new_mode, blob, _, status = header[1:].split()
            old = next(fields)
            path = next(fields) if status.startswith("R") else old
            yield ChangedFile(path, old, int(old_mode, 8), blob, _SUBMODULE in (old_mode, new_mode))

    def resolve(self, ref: str) -> str | None:
        """A commit's hash. Other methods take only hashes, so no name can pose as an option."""
        return self._ask("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")

    def time_of(self, commit: str) -> datetime | None:
        """When it was committed."""
        seconds = self._ask("log", "-1", "--format=%ct", _hash(commit), "--")
        return datetime.fromtimestamp(int(seconds), UTC) if seconds else None

    def is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository") == "true"

    def merge_base(self, one: str, other: str) -> str | None:
        return self._ask("merge-base", _hash(one), _hash(other))

    def in_order(self, commits: Set[str]) -> list[str]:
        """Those of the commits that this clone has, each after its ancestors."""
        hashes = sorted(filter(_HASH.fullmatch, commits))
        given = "".join(f"{commit}\n" for commit in hashes)
        listed = self._ask("rev-list", "--ignore-missing", "--date-order", "--stdin", given=given)
        return [commit for commit in reversed((listed or "").split()) if commit in commits]

    def commits_since(self, base: str) -> list[str]:
        """The branch's own, oldest first."""
        return self._read(
            "rev-list", "--first-parent", "--reverse", f"{_hash(base)}..HEAD", "--"
        ).split()

    def first_parents(self, commit: str, until: str, most: int) -> list[str]:
        """Lists a commit and its first parents, without those that `until` holds."""
        span = (_hash(commit), *([f"^{_hash(until)}"] if until else []))
        return self._read("rev-list", "--first-parent", f"-{most}", *span, "--").split()

    def parents(self, commit: str) -> list[str]:
        return self._read("rev-list", "--parents", "-1", _hash(commit), "--").split()[1:]

    def last_merge(self, base: str, head: str) -> str:
        span = f"{_hash(base)}..{_hash(head)}"
        return self._read("rev-list", "--first-parent", "--merges", "-1", span, "--").strip()

    def branch_tips(self, most: int) -> list[str]:
        """Lists the last commits of the local and the remote branches, the newest first."""
        return self._read("rev-list", "--no-walk", "--branches", "--remotes", "--").split()[:most]

    def is_detached(self) -> bool:
        return self._ask("rev-parse", "--symbolic-full-name", "HEAD") == "HEAD"

    def subject(self, commit: str) -> str:
        return self._read("log", "-1", "--format=%s", _hash(commit), "--").strip()

    def differences(self, old: str, new: str) -> list[Difference]:
        """Compares two commits. A renamed file is two differences, and a submodule is none."""
        listing = self._read("diff-tree", "-r", "-z", "--no-renames", _hash(old), _hash(new), "--")
        found: list[Difference] = []
        for *modes, old_blob, new_blob, path in _RAW.findall(listing):
            sides = zip((int(each, 8) for each in modes), (old_blob, new_blob), strict=True)
            if _SUBMODULE not in modes:
                found.append(Difference(path, *(Stored(*e) if e[0] else None for e in sides)))
        return found

    def blobs(self, names: Set[str]) -> dict[str, bytes]:
        given = "".join(f"{_hash(each)}\n" for each in names)
        output = BytesIO(self._execute("cat-file", "--batch", given=given)[1])
        found: dict[str, bytes] = {}
        while len(header := output.readline().split()) == 3:
            found[header[0].decode()] = output.read(int(header[2]) + 1)[:-1]
        if len(found) < len(names):
            raise GitError("this clone lacks the files of some commits")
        return found

    def ignore_rules(self, paths: Iterable[str]) -> list[tuple[str, str, int, str]]:
        """Lists each of the paths that git ignores, with its rule's file, line and pattern."""
        command = ("--no-literal-pathspecs", "check-ignore", "--verbose", "-z", "--stdin")
        _, output, _ = self._execute(*command, given="".join(f"./{each}\0" for each in paths))
        rules = re.findall("([^\0]*)\0" * 4, output.decode(errors="replace"))
        return [
            (path.removeprefix("./"), source, int(line), pattern)
            for source, line, pattern, path in rules
            if not pattern.startswith("!")
        ]

    def diff(self, base: str) -> str:
        """From `base` to the working tree, where a filtered file is in plain text."""
        return self._read("diff-index", *_PATCH, _hash(base), "--")

    def diff_as_text(self, base: str, paths: Iterable[str]) -> str:
        """Likewise for these files, even if they are marked binary."""
        command = ("diff-index", *_PATCH, "--text", _hash(base), "--")
        return "".join(self._read(*command, *batch) for batch in _batches(paths))

    def messages(self, base: str, head: str) -> list[str]:
        span = f"{_hash(base)}..{_hash(head)}"
        log = self._read(
            "log", "-z", "--no-merges", "--format=%B", f"-{_MOST_MESSAGES}", span, "--"
        )
        return [message.strip() for message in log.split("\0") if message.strip()]

    def _disabled_filters(self) -> list[str]:
        """Comparing the working tree would run each configured filter, and git-lfs's writes."""
        _, names, _ = self._execute("config", "--name-only", "--get-regexp", r"^filter\.")
        filters = {name.rpartition(".")[0] for name in names.decode(errors="replace").splitlines()}
        return [
            f"{name}.{off}" for name in filters for off in ("clean=", "process=", "required=no")
        ]

    def _ask(self, *command: str, given: str = "") -> str | None:
        """The answer without its last line end, or None where git has none."""
        try:
            return self._read(*command, given=given).removesuffix("\n")
        except GitError:
            return None

    def _read(self, verb: str, *arguments: str, given: str = "") -> str:
        if verb not in _READING:
            raise PermissionError(f"git {verb} is not a reading command")
        status, output, complaint = self._execute(verb, *arguments, given=given)
        if status:
            raise GitError(complaint.partition("\n")[0] or f"git {verb} failed")
        return output.decode(errors="replace")

    def _execute(self, *command: str, given: str = "") -> tuple[int, bytes, str]:
        settings = [word for setting in self._settings for word in ("-c", setting)]
        process = self._git.execute(
            [self._git.GIT_PYTHON_GIT_EXECUTABLE, *settings, *command],
            env=_ENVIRONMENT,
            istream=PIPE,
            as_process=True,
        )
        output, complaint = process.communicate(given.encode(errors="replace"))
        return process.returncode, output, complaint.decode(errors="replace")


def _batches(paths: Iterable[str]) -> Iterator[list[str]]:
    """As many at a time as fit on a command line."""
    batch: list[str] = []
    length = 0
    for path in paths:
        if batch and length + len(path) > _LONGEST_ARGUMENTS:
            yield batch
            batch, length = [], 0
        batch.append(path)
        length += len(path) + len(' ""')
    if batch:
        yield batch


def _hash(commit: str) -> str:
    if not _HASH.fullmatch(commit):
        raise PermissionError(f"{commit!r} is not a commit's hash")
    return commit
