"""Follows the pauses of a known trigger to where their lines are now."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ...checkout.surroundings import find
from ...sandbox.content import Content, text_of
from ...schemas.disturbance import Pause, Site, Surroundings

_SURE = 4  # It takes this score to find a line in another file.

Read = Callable[[str], Content | None]


def followed(
    pause: Pause, surroundings: Surroundings, sites: Sequence[Site], read: Read
) -> Pause | None:
    """Looks in the pause's own file, and in those that the test runs. None means that it is lost.

    `sites` are from a run of today's code, whose threads may have other names.
    """
    paths = dict.fromkeys([pause.path, *(each.path for each in sites)])
    places = [
        (found.score, path == pause.path, path, found.line)
        for path in paths
        if (found := find(surroundings, text_of(read(path))))
        and (path == pause.path or found.score >= _SURE)
    ]
    if not places:
        return None
    *_, path, line = max(places)
    there = [each for each in sites if (each.path, each.line) == (path, line)]
    if not there or any(pause.thread in ("", each.thread) for each in there):
        return replace(pause, path=path, line=line)
    return moved_to(pause, max(there, key=lambda each: each.thread != "main"))


def moved_to(pause: Pause, site: Site) -> Pause:
    thread, hit = pause.thread and site.thread, min(pause.hit, site.hits)
    return replace(pause, path=site.path, line=site.line, thread=thread, hit=hit)
