"""Sends a diff to the reviewers, merges their findings, and keeps what they agree on."""

from bisect import bisect_left
from dataclasses import dataclass

from ...budget.conversation import Conversation, converse
from ...budget.dispatcher import Dispatcher
from ...checkout.files import Checkout
from ...plumbing.sanitise import sanitise
from ...plumbing.text import count, shorten
from ...schemas.change import Change
from ...schemas.fix_pack import Finding, FixPack, Stats
from ...schemas.model import NoAnswer, Usage
from ..fix_pack import pack
from ..prompts.tools import Tools
from . import agreement, questions, scope
from .scope import Files, Scope

_QUORUM = 2


class NoPack(Exception):
    """Nothing was reviewed, and the message says why."""


@dataclass(frozen=True, kw_only=True)
class Panel:
    models: tuple[str, ...]
    synthesizer: str | None = None  # by default, the first reviewer that answered
    tools: bool = True
    keep_singletons: bool = False


class Review:
    def __init__(self, panel: Panel, dispatcher: Dispatcher) -> None:
        self._panel = panel
        self._dispatcher = dispatcher
        self._usage = Usage()
        self._notices: list[str] = []

    def of(self, change: Change, checkout: Checkout, wanted: Scope) -> FixPack:
        changed = (path for each in change.hunks for path in (each.path, each.moved_from) if path)
        idle = wanted.idle_blocks([*changed, *checkout.files])
        self._notices += (f"`--block {sanitise(each)}` matches no file." for each in idle)
        panel, wanted = self._panel, wanted.blocking_moves(change)
        self._notices += change.gaps
        if held := shorten(", ".join(change.withheld), 300):
            self._notices.append(sanitise(f"Held back, and so not reviewed: {held}."))
        every = wanted.files(change)
        files = self._affordable(every)
        reports = self._fan_out(files, Tools(checkout, change, wanted.is_blocked)) if files else {}
        reported = [finding for each in reports.values() for finding in each]
        synthesizer, merged = self._merge(list(reports), reported, files)
        fewest = 1 if panel.keep_singletons else _QUORUM
        agreed = [each for each in merged if len(each.models_flagged) >= fewest]
        failed = len(panel.models) - len(reports) if files else 0
        return pack(
            agreed,
            change,
            models=panel.models,
            synthesizer=synthesizer,
            stats=Stats(len(reports), failed, len(reported), len(merged), len(agreed)),
            usage=self._usage,
            notices=self._notices,
            omitted_files=[path for path in every if path not in files],
        )

    def _affordable(self, every: Files) -> Files:
        """Keep as much of the diff as the budget can send to all reviewers and the synthesizer."""
        panel = self._panel
        askees = (*panel.models, panel.synthesizer or panel.models[0])

        def is_too_large(size: int) -> bool:
            question = questions.for_reviewer(" " * size, tools=panel.tools)
            return not self._dispatcher.affords([(model, question) for model in askees])

        room = bisect_left(range(scope.size(every) + 1), True, key=is_too_large) - 1
        files = scope.within(every, room)
        omitted = [path for path in every if path not in files]
        named = shorten(", ".join(omitted), 500)
        if omitted and not files:
            raise NoPack(f"the budget is too small for any file of the diff ({named})")
        if omitted:
            self._notices.append(f"The budget left out {count(len(omitted), 'file')}: {named}.")
        elif not files:
            self._notices.append("The change holds nothing to review.")
        return files

    def _fan_out(self, files: Files, tools: Tools) -> dict[str, list[Finding]]:
        question = questions.for_reviewer(scope.render(files), tools=self._panel.tools)
        talks = [Conversation(model, question, tools.use) for model in self._panel.models]
        reports: dict[str, list[Finding]] = {}
        for model, outcome in zip(
            self._panel.models, converse(self._dispatcher, talks), strict=True
        ):
            self._usage += outcome.usage
            if isinstance(outcome, NoAnswer):
                self._notices.append(f"{model} was dropped: {_brief(outcome)}.")
            else:
                reports[model] = questions.findings(outcome.value.fixes, model, files)
        if not reports:
            raise NoPack(" ".join(["no reviewer answered.", *self._notices]).removesuffix("."))
        if len(reports) < _QUORUM:
            self._notices.append("Only one reviewer answered, so no finding has a second opinion.")
        return reports

    def _merge(
        self, reviewers: list[str], reported: list[Finding], files: Files
    ) -> tuple[str | None, list[Finding]]:
        """Merge the findings. Also return the model that merged them, if one did."""
        placed = agreement.on_new_side(reported, files)
        if misplaced := len(reported) - len(placed):
            self._notices.append(f"{count(misplaced, 'finding')} lay outside the diff.")
        if len(reviewers) >= _QUORUM and placed:
            model = self._panel.synthesizer or reviewers[0]
            (outcome,) = self._dispatcher.ask([(model, questions.for_synthesizer(reported, files))])
            self._usage += outcome.usage
            if not isinstance(outcome, NoAnswer):
                claimed = agreement.on_new_side(
                    questions.findings(outcome.value.fixes, model, files), files
                )
                merged = [agreement.verified(each, reported) for each in dict.fromkeys(claimed)]
                if lost := agreement.left_out(placed, merged):
                    places = shorten(", ".join(f"{each.path}:{each.line}" for each in lost), 300)
                    self._notices.append(
                        f"The synthesizer left out what reviewers share: {places}."
                    )
                return model, merged
            self._notices.append(
                f"The synthesizer {model} failed, so findings were merged by"
                f" location: {_brief(outcome)}."
            )
        return None, agreement.by_location(placed)


def _brief(outcome: NoAnswer) -> str:
    return shorten(sanitise(outcome.reason), 200).removesuffix(".")
