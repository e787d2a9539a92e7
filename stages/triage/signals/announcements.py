"""Evidence that the commit or the docs announce the very thing that the test now sees.

That they are about the same subject is none: real bugs arrive in well-described commits.
"""

import re

from ....schemas.bundle import Quote
from ....schemas.change import Role, text_of
from ...shared.text.words import terms, words
from .registry import diff_signal
from .view import View, dropping, first

_BREAK = re.compile(
    r"(?i)\bbreaking\b|^\W*\w+(?:\(.*\))?!:|\b(?:remov|drop|renam|deprecat|replac|chang|disallow"
    r"|reject|rais|throw|warn)\w*\b|no longer|instead|by default|\bnow\b|don't|do not"
)
_SMALL_EDIT = 4
SAME_BEHAVIOUR = re.compile(
    r"(?i)\b(?:refactor|tid(?:y|ie)|clean|simplif|extract|inlin|dedup|reorgani[sz]|restructur|rewrit"
    r"|speed|faster|optimi[sz]|perf\b|cach|shar(?:e|ing)\b|reus|mov(?:e|ing)\b|split|consolidat|chore)"
)


@diff_signal
def actual_value_is_announced(view: View) -> Quote | None:
    gained = words(view.bundle.comparison.actual) - words(view.bundle.comparison.expected)
    return first(at for at, said in _descriptions(view) if gained & said)


@diff_signal
def docs_drop_the_expected_value(view: View) -> Quote | None:
    return dropping(view.changes(Role.DOCS), view.only_expected) if view.reached else None


@diff_signal
def commit_names_what_error_shows(view: View) -> Quote | None:
    shown = words(view.message[:1000])
    return first(subject for subject, _ in view.commits if len(shown & words(subject.text)) >= 2)


@diff_signal
def commit_announces_a_break(view: View) -> Quote | None:
    """Its subject says that something goes or changes, and names what the test does."""
    about = terms(f"{view.statement.text} {view.headline.text}") | view.title
    subjects = (subject for subject, _ in view.commits if _BREAK.search(subject.text))
    return first(each for each in subjects if about & terms(each.text))


@diff_signal
def small_edit_is_announced(view: View) -> Quote | None:
    """Its new words are in the description, and it is too small to hide an unmeant change."""
    size = sum(len(each.hunk.added) for each in view.reached)
    new = (words(text_of(e.hunk.added)) ^ words(text_of(e.hunk.removed)) for e in view.edited[:1])
    code = next(new, frozenset[str]()) if size <= _SMALL_EDIT else frozenset[str]()
    return first(
        at for at, said in _descriptions(view) if code & said and not SAME_BEHAVIOUR.search(at.text)
    )


@diff_signal
def commit_claims_same_behaviour(view: View) -> Quote | None:
    return first(subject for subject, _ in view.commits if SAME_BEHAVIOUR.search(subject.text))


@diff_signal
def commit_is_about_something_else(view: View) -> Quote | None:
    top = view.reached[:1]
    about = view.title | words(" ".join(f"{each.definition} {each.at.text}" for each in top))
    is_named = any(about & words(text) for _, text in view.commits)
    return None if is_named else first(each.at for each in top)


def _descriptions(view: View) -> list[tuple[Quote, frozenset[str]]]:
    """The words of each commit message, and the new words of the docs that share its subject."""
    docs = (
        (each.at, words(text_of(each.hunk.added)) - words(text_of(each.hunk.removed)))
        for each in view.changes(Role.DOCS)
        if view.reached
    )
    about = view.title | words(" ".join(f"{e.definition} {e.at.text}" for e in view.reached[:3]))
    about -= words(" ".join(view.only_actual))
    return [
        *((subject, words(message)) for subject, message in view.commits),
        *((at, said) for at, said in docs if about & words(at.text)),
    ]
