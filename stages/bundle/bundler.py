"""Puts one failure's bundle together."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from msgspec.structs import replace

from ...checkout.paths import PathMap
from ...ecosystems import stacks
from ...ecosystems.languages import LANGUAGES, language_of
from ...ecosystems.outline import Definition, Kind
from ...ecosystems.roles import role_of
from ...schemas.analysis import Analysis, Frame
from ...schemas.bundle import Bundle, Quote, Snippet, Trait
from ...schemas.change import Change, Role
from ...schemas.proof import Culprit, Findings
from ...schemas.run import Failure, TestResult
from . import message
from .checks import bundle_of_check
from .edits import Edits
from .focus import Focus
from .ignored_files import ignored_file
from .ranking import Clues, Ranker
from .reach import Graph, Reach
from .reachability import Reachability
from .snippets import Snippets, written_name
from .sources import Sources
from .surroundings import Surroundings
from .upgrades import Upgrades

_MOST_FRAMES = 12
_BY_A_HOOK = 3
_MOST_EARLIER = 5
_MOST_UNFOLLOWED = 10
_MOST_HELPERS = 12
_MOST_PRODUCT = 30


class Bundler:
    def __init__(
        self, sources: Sources, change: Change | None, failures: Sequence[Failure] = ()
    ) -> None:
        """`failures` are all those of the run."""
        self._checkout = sources.checkout
        self._sources, self._change = sources, change
        changed = frozenset(hunk.path for hunk in (change.hunks if change else ()))
        self._changed = PathMap(changed)
        self._graph = Graph(self._sources, changed)
        self._snippets = Snippets(self._sources, self._graph)
        edits = Edits(change.hunks if change else (), self._sources)
        self._ranker = change and Ranker(change, self._sources, edits)
        self._reachability = change and Reachability(change, self._sources, self._graph, edits)
        self._upgrades = Upgrades(self._sources, change)
        self._focus = Focus(sources, change)
        self._surroundings = Surroundings(sources.checkout, change, failures)
        self._source_of_installed = cache(self._find_source_of_installed)

    def with_findings(self, bundle: Bundle, findings: Findings) -> Bundle:
        """Adds findings, and ranks the hunks again, since a culprit may have been no suspect."""
        culprits = findings.proof.culprits or findings.proof.leads
        diff = (
            self._evidence(bundle.failure, bundle.analysis, culprits).diff
            if culprits
            else bundle.diff
        )
        bundle = replace(bundle, diff=diff, findings=findings)
        return replace(bundle, focus=self._focus.of(bundle))

    def bundle(self, failure: Failure, analysis: Analysis) -> Bundle:
        found, around = self._evidence(failure, analysis), self._surroundings
        if failure.test.check:
            return found
        return replace(
            found,
            focus=self._focus.of(found),
            ignored_file=ignored_file(found, self._checkout, self._change),
            siblings=around.siblings(failure),
            test_hunks=around.test_hunks(failure),
            versions=around.versions(failure),
        )

    def _evidence(
        self, failure: Failure, analysis: Analysis, culprits: Sequence[Culprit] = ()
    ) -> Bundle:
        if failure.test.check:
            return bundle_of_check(failure, analysis, self._change, culprits)
        test, error = failure.test, failure.test.error
        stack = _stack_of(test)
        own = tuple(self._in_project(stack, test))[:_MOST_FRAMES]
        definition = self._snippets.find_test(test, own)
        reach, by_hooks = self._reach(test, definition, own)

        in_test = [frame for frame in own if self._is_test(frame.path, test)]
        in_product = [frame for frame in own if frame not in in_test]
        stopped = next(
            (f for f in in_test if definition and definition.start <= f.line <= definition.end),
            None,
        )
        statement = self._quote(
            stopped or next(iter(in_test), None), stacks.marked_statement(error.stack)
        )

        snippets = [
            self._snippets.of(test.file, each, far)
            for each, far in reach.items()
            if each is not definition
        ]
        snippets += self._unparsed(own)
        helpers = [each for each in snippets if self._is_test(each.path, test)]
        product = [each for each in snippets if not self._is_test(each.path, test)]
        if definition:
            source = self._snippets.of(test.file, definition, 0)
        else:
            source = helpers.pop(0) if helpers and in_test else None

        comparison, missing = (
            message.comparison(error),
            message.missing(error, partial(self._is_ours, own)),
        )
        said = f"{error.message[:1000]}\n{statement.text if statement else ''}"
        subject = f"{test.title}\n{source.text if source else ''}"
        clues = Clues(
            own,
            reach,
            self._graph.files(test.file),
            self._graph.is_outside(test.file),
            said,
            subject,
            test.file,
            missing.name if missing and missing.ours else "",
            lambda: bool(self._reachability and self._reachability.cannot_affect(failure, reach)),
            culprits,
            by_hooks,
        )
        return Bundle(
            failure=replace(failure, earlier=failure.earlier[:_MOST_EARLIER]),
            analysis=analysis,
            frames=own,
            raised_in_library=bool(stack)
            and stack[0].library
            and not (own and own[0].line == stack[0].line),
            comparison=comparison,
            missing=missing,
            statement=statement,
            crash=self._quote(next(iter(in_product), None)),
            test=source,
            helpers=tuple(helpers[:_MOST_HELPERS]),
            product=tuple(product[:_MOST_PRODUCT]),
            neighbours=self._neighbours(failure, reach),
            diff=self._ranker.rank(clues) if self._ranker else None,
            unfollowed=self._reachability.unfollowed(test.file)[:_MOST_UNFOLLOWED]
            if self._reachability
            else (),
            misfits_library=self._is_foreign(message.misfit_owner(error), test.file),
            upgrades=self._upgrades.tied(
                analysis.upgrades, stack, error.message[:1000], self._graph.files(test.file)
            ),
        )

    def _in_project(self, stack: Sequence[Frame], test: TestResult) -> Iterator[Frame]:
        paths = self._checkout.paths
        for frame in stack:
            if frame.library:
                path = self._source_of_installed(frame.path)
            else:
                path = paths.locate(frame.path) or self._changed.locate(frame.path)
                if not path and test.file not in self._checkout.files:  # no checkout to ask
                    path = paths.guess(frame.path)
            if path:
                yield Frame(path, frame.line, frame.function)

    def _find_source_of_installed(self, library_file: str) -> str | None:
        """Finds the project's own file of which this one is an installed copy."""
        found = re.match(language_of(library_file).installed or "(?!)", library_file)
        path = found and self._checkout.paths.locate(found["own"])
        return path if found and path and path.endswith(found["own"]) else None

    def _reach(
        self, test: TestResult, definition: Definition | None, own: tuple[Frame, ...]
    ) -> tuple[Reach, Reach]:
        """Returns all that the test runs, and the part of it that only its hooks run."""
        on_stack = (self._sources.outline(frame.path).at(frame.line) for frame in own)
        direct = self._graph.reach(test.file, filter(None, [definition, *on_stack]))
        hooks = self._graph.hooks(definition) if definition else []
        if not hooks:
            return direct, {}
        around = self._graph.reach(test.file, hooks)
        further = {
            each: far and far + _BY_A_HOOK for each, far in around.items() if each not in direct
        }
        return dict(sorted((direct | further).items(), key=lambda each: each[1])), further

    def _unparsed(self, own: tuple[Frame, ...]) -> Iterator[Snippet]:
        for frame in own[:4]:
            if self._sources.lines(frame.path) and not self._sources.outline(frame.path).at(
                frame.line
            ):
                yield self._snippets.around(frame)

    def _neighbours(self, failure: Failure, reach: Reach) -> tuple[Snippet, ...]:
        read = {name for definition in reach for name in definition.names | definition.members}
        hooks = (each for each in reach if each.kind is Kind.HOOK and not each.name.endswith("All"))
        read -= {
            written_name(f.subject)
            for hook in hooks
            for f in hook.facts
            if f.trait is Trait.SHARED_WRITE
        }
        found = (
            self._snippets.neighbour(test, reach, read)
            for test in (failure.earlier if reach else ())
        )
        return tuple(each for each in found if each and each.marks)[:_MOST_EARLIER]

    def _quote(self, frame: Frame | None, fallback: str = "") -> Quote | None:
        if frame is None:
            return None
        quote = self._sources.quote(frame.path, frame.line)
        return quote if quote.text else Quote(fallback, frame.path, frame.line)

    def _is_foreign(self, name: str, test_file: str) -> bool:
        """Says whether none of the files that the test loads defines this name."""
        if not name or test_file not in self._checkout.files:
            return False
        defines = re.compile(rf"\b(?:def|class|function) {re.escape(name)}\b")
        texts = (self._checkout.read(path) or "" for path in self._graph.files(test_file))
        return not any(name in text and defines.search(text) for text in texts)

    def _is_ours(self, stack: Sequence[Frame], module: str) -> bool:
        """Says whether a missing module is the project's, even if its import lost its dot."""
        folder = posixpath.dirname(stack[0].path) if stack else ""
        paths = self._checkout.paths
        if not paths.files:  # Without a checkout, the diff and the stack show what is ours.
            paths = PathMap(self._changed.files | {frame.path for frame in stack})
        return any(each.owns(module, folder, paths) for each in LANGUAGES)

    @staticmethod
    def _is_test(path: str, test: TestResult) -> bool:
        return path == test.file or role_of(path) is Role.TEST


def _stack_of(test: TestResult) -> tuple[Frame, ...]:
    """Returns a failure's frames, led by the place at which a compiler or a template stopped."""
    frames = test.error.frames or stacks.parse(test.error.stack) or stacks.parse(test.output)
    stops = stacks.stopped_at(test.error.stack)
    return *(at for at in stops if all(at.path != each.path for each in frames)), *frames
