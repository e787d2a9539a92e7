"""Prepares the parts of a bundle that many signals look at."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

from ....ecosystems.languages import in_any_language, language_of
from ....ecosystems.runners import in_any_runner
from ....plumbing.words import tokens, words
from ....schemas.bundle import Bundle, Link, Mark, Quote, RankedHunk, Snippet, Trait
from ....schemas.change import DiffLine, Role, text_of
from . import excerpts, refusals

_T = TypeVar("_T")

RAISES = re.compile(r"\b(?:raise|throw|warn)\b")
TIMED_OUT = in_any_runner(lambda each: each.timed_out, r"(?i:timed? ?out)|\bEmpty\b")
RETRYING_COMPARISON = in_any_runner(lambda each: each.retrying_comparison)
_TRAILER = re.compile(r"\n(?:\n[A-Z][\w-]*: .*)+\s*\Z|\n[\w-]+-[\w-]+: .*")
_ITEM = re.compile(r"\d+\.\d+|\w+|[</>=*#]")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|TZ|LANG|PATH")
_READS_ENVIRONMENT = in_any_language(lambda each: each.reads_environment)
_DRAWS_AN_IDENTIFIER = re.compile(r"(?i)uuid|nanoid|token_|urandom|randomBytes")
_ABOUT_CONCURRENCY = re.compile(
    r"(?i:concurren|parallel|simultaneous|thread.?safe|threaded|contention|at.once|same.time"
    r"|(?<![a-z])rac(?:e|es|ing)(?![a-z]))|[a-z]Race"
)
ASSERTION = re.compile(r"Assertion|^assert |expect\(|^Failed: |Comparison")


class View:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.test = bundle.failure.test
        self.analysis = bundle.analysis
        self.message = self.test.error.message
        self.headline = Quote(bundle.analysis.keys.headline)
        self.is_assertion = bool(ASSERTION.search(self.message))
        self.statement = bundle.statement or Quote("")
        # What the test's body would have done is no evidence where a fixture failed before it.
        in_test = any(frame.path == self.test.file for frame in bundle.frames)
        is_whole = bundle.frames and language_of(self.test.file).outermost_first
        self.has_source = bool(bundle.test or bundle.helpers or bundle.product)
        body = bundle.test if self.has_source else excerpts.of_test(bundle)
        self.body = body if in_test or not is_whole else None
        self.test_code = [*filter(None, [self.body]), *bundle.helpers]
        self.hunks = bundle.hunks
        self.nearby = [
            each for each in self.changes(Role.PRODUCT) if each.link or each.bears_on_failure
        ]
        if self.nearby and any(map(self.machine_says, refusals.REFUSALS)):
            # Then only a change that the error names can matter.
            named = telling(tokens(self.headline.text))
            self.nearby = [
                each
                for each in self.nearby
                if introducing([each], named) and not RAISES.search(each.at.text)
            ]
        self.reached = [each for each in self.nearby if each.bears_on_failure]
        # Without the source, the test may run any of the changed logic, whatever its names.
        unseen = [] if self.has_source else [each for each in self.nearby if each.is_logic]
        self.possibly_reached = self.reached or unseen
        self.edited = [
            each
            for each in self.reached
            if each.is_logic
            and each.hunk.removed
            and (each.link >= Link.REACHED or not self.has_source)
        ]
        expected, actual = tokens(bundle.comparison.expected), tokens(bundle.comparison.actual)
        self.only_expected = telling(expected - actual)
        self.only_actual = telling(actual - expected)
        product = bundle.product if self.has_source else excerpts.of_product(bundle, self.nearby)
        self.product = sorted(product, key=self._relevance, reverse=True)
        messages = bundle.diff.messages if bundle.diff and self.reached else ()
        self.is_named_for_concurrency = bool(_ABOUT_CONCURRENCY.search(" ".join(self.test.names)))
        self.is_concurrent = self.is_named_for_concurrency or bool(
            marked((*self.test_code, *product), Trait.CONCURRENT, Trait.UNAWAITED)
        )
        self.commits = [
            (Quote(message.partition("\n")[0]), _TRAILER.sub("", message)) for message in messages
        ]

    @property
    def title(self) -> frozenset[str]:
        return words(" ".join(self.test.names[-1:]))

    @property
    def test_text(self) -> str:
        return "\n".join(each.text for each in self.test_code)

    @cached_property
    def is_reordered(self) -> bool:
        """Says whether the test got the right items in the wrong order."""
        sides = self.bundle.comparison
        expected, actual = _ITEM.findall(sides.expected), _ITEM.findall(sides.actual)
        has_moved = expected != actual or "\n+ " in self.message
        return bool(actual) and has_moved and sorted(expected) == sorted(actual)

    def varying(self, snippets: Iterable[Snippet], *traits: Trait) -> list[Mark]:
        """Finds the marks with these traits, but leaves out those that can only vary an order.

        Those count only where the order was wrong. One is a random identifier, since a test that
        depends on its value fails every time. Another is a set that is seen only in a scrap.
        """

        def only_orders(mark: Mark) -> bool:
            is_some_set = mark.trait is Trait.UNORDERED and not self.has_source
            return is_some_set or bool(_DRAWS_AN_IDENTIFIER.search(mark.subject))

        marks = (mark for snippet in snippets for mark in snippet.marks if mark.trait in traits)
        return [each for each in marks if self.is_reordered or not only_orders(each)]

    @cached_property
    def variables_read(self) -> set[str]:
        """Names the environment variables that the test, or the code that it runs, reads."""
        code = (snippet.text for snippet in (*self.product, *self.test_code))
        reading = (text for text in code if _READS_ENVIRONMENT.search(text))
        lines = (line for text in reading for line in text.split("\n"))
        return {
            n for line in lines if _READS_ENVIRONMENT.search(line) for n in _VARIABLE.findall(line)
        }

    @staticmethod
    def lines_of(code: Snippet) -> list[Quote]:
        lines = enumerate(code.text.split("\n"), code.start)
        return [Quote(text.strip(), code.path, number) for number, text in lines]

    def _relevance(self, code: Snippet) -> float:
        subject = self.title | words(f"{self.statement.text} {self.headline.text}")
        on_stack = any(frame.path == code.path for frame in self.bundle.frames)
        bonus = 2 if on_stack else 0
        return len(subject & words(f"{code.path} {code.text}")) + bonus - code.distance / 2

    def changes(self, *roles: Role) -> list[RankedHunk]:
        return [each for each in self.hunks if each.hunk.role in roles]

    def says(self, pattern: re.Pattern[str]) -> Quote | None:
        """Returns the line of the error's message that matches."""
        found = pattern.search(self.message)
        if found is None:
            return None
        start = self.message.rfind("\n", 0, found.start()) + 1
        return Quote(self.message[start:].partition("\n")[0].strip())

    def machine_says(self, pattern: re.Pattern[str]) -> Quote | None:
        """Returns the line that `says` does, unless the phrase is in the project's own code."""
        found = pattern.search(self.message)
        if found is None:
            return None
        code = (*self.bundle.product, *self.test_code)
        is_own = " " in found[0] and any(found[0] in each.text for each in code)
        return None if is_own else self.says(pattern)

    def before_failure(self, *traits: Trait) -> list[Quote]:
        """Finds where the test's own body shows these traits, up to the failing line."""
        found = marked(filter(None, [self.body]), *traits)
        return [at for at in found if not self.statement.line or at.line <= self.statement.line]

    def is_added(self, at: Quote) -> bool:
        hunks = (each.hunk for each in self.hunks if each.hunk.path == at.path)
        return any(line.number == at.line for hunk in hunks for line in hunk.added)


def telling(found: frozenset[str]) -> frozenset[str]:
    """Drops the tokens that any code has."""
    return frozenset(
        token for token in found if words(token) and token not in ("undefined", "Array", "Object")
    )


def first(found: Iterable[_T | None]) -> _T | None:
    return next((each for each in found if each is not None), None)


def marked(snippets: Iterable[Snippet], *traits: Trait) -> list[Quote]:
    return [mark.at for snippet in snippets for mark in snippet.marks if mark.trait in traits]


def quote(ranked: RankedHunk, line: DiffLine) -> Quote:
    return Quote(line.text.strip(), ranked.hunk.path, line.number)


def dropping(hunks: Iterable[RankedHunk], wanted: frozenset[str]) -> Quote | None:
    """Finds a removed line with one of these tokens, which its hunk does not put back."""
    for each in hunks:
        gone = wanted - tokens(text_of(each.hunk.added))
        for line in each.hunk.removed:
            if gone & tokens(line.text):
                return quote(each, line)
    return None


def introducing(hunks: Iterable[RankedHunk], wanted: frozenset[str]) -> Quote | None:
    """Finds an added line with one of these tokens, which its hunk did not have before."""
    for each in hunks:
        fresh = wanted - tokens(text_of(each.hunk.removed))
        for line in each.hunk.added:
            if fresh & tokens(line.text):
                return quote(each, line)
    return None
