"""These signals show that the commit or the docs announce what the test now sees.

That they are about the same subject is none: real bugs arrive in well-described commits.
"""

import re

from ....plumbing.words import tokens, words
from ....schemas.bundle import Quote
from ....schemas.change import Role, text_of
from .registry import diff_signal
from .view import View, first

_SMALL_EDIT = 4
_SAME_BEHAVIOUR = re.compile(
    r"(?i)\b(?:refactor|tid(?:y|ie)|clean|simplif|extract|inlin|dedup|reorgani[sz]|restructur|rewrit"
    r"|speed|faster|optimi[sz]|perf\b|cach|shar(?:e|ing)\b|reus|mov(?:e|ing)\b|split|consolidat|chore)"
)


@diff_signal
def actual_value_is_announced(view: View) -> Quote | None:
    gained = words(view.bundle.comparison.actual) - words(view.bundle.comparison.expected)
    return first(at for at, said in _descriptions(view) if gained & said)


@diff_signal
def small_edit_is_announced(view: View) -> Quote | None:
    """The description has the edit's new words, and the edit is too small to hide a slip."""
    size = sum(len(each.hunk.added) for each in view.reached)
    new = (words(text_of(e.hunk.added)) ^ words(text_of(e.hunk.removed)) for e in view.edited[:1])
    code = next(new, frozenset[str]()) if size <= _SMALL_EDIT else frozenset[str]()
    return first(
        at
        for at, said in _descriptions(view)
        if code & said and not _SAME_BEHAVIOUR.search(at.text)
    )


@diff_signal
def commit_claims_same_behaviour(view: View) -> Quote | None:
    return first(subject for subject, _ in view.commits if _SAME_BEHAVIOUR.search(subject.text))


@diff_signal
def commit_is_about_something_else(view: View) -> Quote | None:
    """An edit that is not committed counts too. A diff without a checkout hides its messages."""
    top = view.reached[:1] if view.commits or view.has_source else []
    about = view.title | words(" ".join(f"{each.definition} {each.at.text}" for each in top))
    is_named = any(about & words(text) for _, text in view.commits)
    announced = actual_value_is_announced(view)
    names_both_values = announced and view.only_expected & tokens(announced.text)
    return None if is_named or names_both_values else first(each.at for each in top)


def _descriptions(view: View) -> list[tuple[Quote, frozenset[str]]]:
    """Collects the words of each commit message, and the docs' new words on its subject."""
    docs = (
        (each.at, words(text_of(each.hunk.added)) - words(text_of(each.hunk.removed)))
        for each in view.changes(Role.DOCS)
        if view.reached
    )
    about = view.title | words(" ".join(f"{e.definition} {e.at.text}" for e in view.reached[:3]))
    about = about - words(" ".join(view.only_actual)) | words(" ".join(view.only_expected))
    return [
        *((subject, words(message)) for subject, message in view.commits),
        *((at, said) for at, said in docs if about & words(at.text)),
    ]
