"""Evidence that the docs or the commit announce what the test now sees."""

import re
from collections.abc import Iterator

from ....schemas.bundle import Quote, RankedHunk
from ....schemas.change import Role, text_of
from ...shared.text.words import terms, tokens, words
from .breakage import SAME_BEHAVIOUR
from .registry import diff_signal
from .view import View, dropping, first, introducing, quote

_PROSE = re.compile(r'\s*(?:"""|#\s|//|/\*|\*\s)|\s*[A-Z][a-z]+ [a-z]+ [^=(){};]*$')
_BREAK = re.compile(
    r"(?i)\bbreaking\b|^\W*\w+(?:\(.*\))?!:|\b(?:remov|drop|renam|deprecat|replac|chang|disallow"
    r"|reject|rais|throw|warn)\w*\b|no longer|instead|by default|\bnow\b|don't|do not"
)
_SMALL_EDIT = 4


@diff_signal
def docs_announce_change(view: View) -> Quote | None:
    subject = (
        view.title
        | terms(view.statement.text)
        | terms(" ".join(sorted(view.only_actual | view.only_expected)))
    )
    return first(each.at for each, said in _announcements(view) if len(subject & terms(said)) >= 2)


@diff_signal
def docs_give_the_actual_value(view: View) -> Quote | None:
    return introducing((each for each, _ in _announcements(view)), view.only_actual)


@diff_signal
def docs_drop_the_expected_value(view: View) -> Quote | None:
    return dropping(view.changes(Role.DOCS), view.only_expected) if view.reached else None


@diff_signal
def docstring_changed_with_code(view: View) -> Quote | None:
    changed = {(each.hunk.path, each.definition) for each in view.reached[:2]}
    return first(
        quote(each, line)
        for each in view.changes(Role.PRODUCT)
        if (each.hunk.path, each.definition) in changed
        and any(_PROSE.match(old.text) for old in each.hunk.removed)
        for line in each.hunk.added
        if _PROSE.match(line.text)
    )


@diff_signal
def commit_names_what_test_checks(view: View) -> Quote | None:
    return first(
        subject for subject, message in view.commits if len(view.title & words(message)) >= 2
    )


@diff_signal
def small_edit_is_announced(view: View) -> Quote | None:
    """An announced edit that is too small to hide a second, unmeant change."""
    size = sum(len(each.hunk.added) for each in view.reached)
    changed = (line for each in view.edited[:1] for line in each.hunk.lines if line.sign != " ")
    code = words(text_of(changed))  # To name the function is not to announce what became of it.
    said = [*view.commits, *((each.at, text) for each, text in _announcements(view))]
    announcing = (at for at, text in said if code & words(text) and not SAME_BEHAVIOUR.search(text))
    return first(announcing) if size <= _SMALL_EDIT else None


def _announcements(view: View) -> Iterator[tuple[RankedHunk, str]]:
    """The new words in the docs."""
    for each in (each for each in view.changes(Role.DOCS) if each.hunk.added):
        yield (
            each,
            " ".join(sorted(tokens(text_of(each.hunk.added)) - tokens(text_of(each.hunk.removed)))),
        )


@diff_signal
def actual_value_is_announced(view: View) -> Quote | None:
    """The product's change adds a word that the test got, and its description has it too."""
    fresh = frozenset(t for t in view.only_actual if introducing(view.nearby, frozenset({t})))
    return first(
        at for at, text in _descriptions(view) if {t.lower() for t in fresh} & tokens(text.lower())
    )


@diff_signal
def commit_announces_a_break(view: View) -> Quote | None:
    """It says that something goes or changes, and names what the test or its error does."""
    subject = terms(f"{view.statement.text} {view.headline.text}") | view.title
    lines = (line for _, message in view.commits for line in message.split("\n"))
    return first(Quote(e.strip()) for e in lines if _BREAK.search(e) and subject & terms(e))


@diff_signal
def commit_names_the_failing_call(view: View) -> Quote | None:
    names = {each.definition for each in view.reached[:3] if len(each.definition) > 3}
    names &= tokens(view.test_text) | tokens(view.message)
    return first(subject for subject, message in view.commits if names & tokens(message))


@diff_signal
def commit_is_about_something_else(view: View) -> Quote | None:
    top = view.reached[:1]
    about = view.title | words(" ".join(f"{e.definition} {e.at.text}" for e in top))
    is_named = any(about & words(text) for _, text in view.commits)
    return None if is_named else first(each.at for each in top)


def _descriptions(view: View) -> Iterator[tuple[Quote, str]]:
    yield from view.commits
    yield from ((each.at, said) for each, said in _announcements(view))
