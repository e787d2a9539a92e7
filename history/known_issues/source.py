"""Finds `.whyred.toml` as it was before the change, so that no change can excuse itself."""

from collections.abc import Iterator

from ...checkout.files import Checkout
from ...checkout.git import Git
from ...schemas.change import Change, NoDiff
from ...schemas.ci import Ci, how_to_fetch_all
from ...schemas.known import KNOWN_FILE, KnownIssue
from .parsing import Broken, parse


def as_committed(checkout: Checkout, commit: str = "HEAD") -> tuple[KnownIssue, ...]:
    git = checkout.git
    if isinstance(git, Git):
        return parse(((found := git.resolve(commit)) and git.data(found, KNOWN_FILE)) or b"")
    return _as_saved(checkout)


def before(change: Change | NoDiff, checkout: Checkout, ci: Ci | None) -> tuple[KnownIssue, ...]:
    git = checkout.git
    if isinstance(change, Change):
        if isinstance(git, Git) and change.base_commit and git.resolve(change.base_commit):
            return as_committed(checkout, change.base_commit)
        if not (change.opaque or _edits_file(change)):
            return as_committed(checkout)
    if KNOWN_FILE not in checkout.files:
        return ()
    raise Broken(
        "it is read from the base commit, which this checkout lacks."
        f" {how_to_fetch_all(ci)}, or pass `--base REF`"
    )


def pending(change: Change | NoDiff, checkout: Checkout) -> Iterator[str]:
    """What becomes of the change's own edit to the file."""
    is_new = KNOWN_FILE in checkout.files and KNOWN_FILE not in (checkout.tracked or checkout.files)
    if is_new or (isinstance(change, Change) and _edits_file(change)):
        try:
            _as_saved(checkout)
            yield f"This change's edit to `{KNOWN_FILE}` counts once it is merged."
        except Broken as error:
            yield f"Once this change is merged, `{KNOWN_FILE}` will excuse nothing: {error}."


def _as_saved(checkout: Checkout) -> tuple[KnownIssue, ...]:
    return parse((checkout.read(KNOWN_FILE) or "").encode())


def _edits_file(change: Change) -> bool:
    return any(KNOWN_FILE in (hunk.path, hunk.moved_from) for hunk in change.hunks)
