"""Evidence that behaviour changed on purpose, or that the test itself is new."""

import re

from ....schemas.bundle import Link, MissingKind, Quote
from ....schemas.change import Role
from ...words import tokens, words
from .view import View, dropping, first, introducing, quote, signal, text_of

_RAISES = re.compile(r"\b(?:raise|throw|warn)\b")
_PROSE = re.compile(r'\s*(?:"""|#\s|//|/\*|\*\s)|\s*[A-Z][a-z]+ [a-z]+ [^=(){};]*$')


@signal
def expected_text_removed_by_diff(view: View) -> Quote | None:
    return dropping(view.changes(Role.PRODUCT), _telling(view.only_expected))


@signal
def actual_text_added_by_diff(view: View) -> Quote | None:
    return introducing(view.changes(Role.PRODUCT), _telling(view.only_actual))


@signal
def test_uses_name_that_diff_removed(view: View) -> Quote | None:
    missing = view.bundle.missing
    if not missing or not missing.ours or view.bundle.crash:
        return None
    changes = view.changes(Role.PRODUCT)
    if missing.kind in (MissingKind.ARGUMENT, MissingKind.KEY):
        return dropping(changes, tokens(missing.name)) or first(each.at for each in view.reached)
    return dropping(changes, tokens(missing.name))


@signal
def diff_adds_the_raise(view: View) -> Quote | None:
    crash = view.bundle.crash
    return crash if crash and _RAISES.search(crash.text) and view.is_added(crash) else None


@signal
def docs_announce_change(view: View) -> Quote | None:
    subject = _subject(view)
    for each in view.changes(Role.DOCS):
        for line in each.hunk.added:
            if len(subject & words(line.text)) >= 2 or _telling(view.only_actual) & tokens(
                line.text
            ):
                return quote(each, line)
    return None


@signal
def docstring_changed_with_code(view: View) -> Quote | None:
    changed = {(each.hunk.path, each.definition) for each in view.reached}
    return first(
        quote(each, line)
        for each in view.changes(Role.PRODUCT)
        if (each.hunk.path, each.definition) in changed
        and any(_PROSE.match(old.text) for old in each.hunk.removed)
        for line in each.hunk.added
        if _PROSE.match(line.text)
    )


@signal
def commit_names_what_test_checks(view: View) -> Quote | None:
    messages = view.bundle.diff.messages if view.bundle.diff and view.reached else ()
    checked = words(view.test.title.rpartition("›")[2]) | words(
        " ".join(sorted(view.only_actual | view.only_expected))
    )
    return first(
        Quote(message.partition("\n")[0]) for message in messages if checked & words(message)
    )


@signal
def other_tests_were_updated(view: View) -> Quote | None:
    edited = (each for each in view.changes(Role.TEST) if each.link < Link.ON_STACK)
    return first(
        each.at for each in edited if re.search("assert|expect", text_of(each.hunk.removed))
    )


@signal
def failing_test_is_new_or_edited(view: View) -> Quote | None:
    return view.statement if view.is_added(view.statement) else None


def _telling(found: frozenset[str]) -> frozenset[str]:
    """Without the tokens that any code has."""
    return frozenset(
        token for token in found if words(token) and token not in ("undefined", "Array", "Object")
    )


def _subject(view: View) -> frozenset[str]:
    names = " ".join(each.definition for each in view.reached[:2])
    return words(
        f"{view.test.title.rpartition('›')[2]} {view.statement.text} {view.headline.text} {names}"
    )
