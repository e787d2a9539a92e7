"""Merges the default branch's artifacts into the cached history: `merge_copies.py FILE NAME`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from time import monotonic

from whyred.cli import environment
from whyred.cli.storing import update_history
from whyred.cli.terminal import say, sparing_the_rest, warn
from whyred.forges.forge import ForgeError, NotFound, Refused
from whyred.forges.github.copies import Copy
from whyred.forges.github.forge import GitHub
from whyred.history import store
from whyred.history.merging import merge
from whyred.history.recording import empty
from whyred.schemas.history import History

LAST_START = 60  # the seconds after which no further copy is asked for


def cached(file: Path) -> History:
    try:
        return store.load(file)
    except store.NoHistory:
        return empty()


def completed(history: History, copies: Iterable[Copy]) -> History:
    """The history with the copies that it lacks. An outage keeps those that were read before it."""
    deadline = monotonic() + LAST_START
    for copy in copies:
        try:
            if monotonic() > deadline:
                raise ForgeError(f"they took more than {LAST_START} seconds")
            if not copy.is_in(history):
                history = merge(history, store.parse(copy.read(), "it"))
        except (Refused, NotFound, store.NoHistory) as error:
            warn(f"skipped run {copy.run}'s copy of the history: {error}.")
        except ForgeError as error:
            warn(f"not every copy of the history was read: {error}.")
            break
    return history


def main(file: Path, name: str) -> None:
    hub = GitHub(environment.variable)
    try:
        copies = hub.copies(name)
    except ForgeError as error:
        warn(f"the history rests on the cache alone, which seven quiet days erase: {error}.")
        return
    # A pull request can write a cache that its later runs find first. Only copies are beyond it.
    is_trusted = not (hub.ci and hub.ci.pull_request)
    before = cached(file) if is_trusted else empty()
    if (after := completed(before, copies)) != before:
        if not is_trusted:
            file.unlink(missing_ok=True)
        if update_history(file, lambda own: merge(own, after)):
            say("History: merged from the default branch's artifacts.", dim=True)


with sparing_the_rest("the copies of the history"):
    main(Path(sys.argv[1]), sys.argv[2])
