"""Keeps the signals by the evidence that they need, so that none looks for what is absent."""

from collections.abc import Callable, Iterator

from ....schemas.bundle import Bundle, Quote, Signal
from .view import View

Rule = Callable[[View], Quote | None]


class _Kind(list[Rule]):
    def __call__(self, rule: Rule) -> Rule:
        self.append(rule)
        return rule


signal, diff_signal, source_signal = _Kind(), _Kind(), _Kind()


def find(bundle: Bundle) -> Iterator[Signal]:
    view = View(bundle)
    has_code = view.test_code or view.product
    for rule in (
        *signal,
        *(diff_signal if view.hunks else ()),
        *(source_signal if has_code else ()),
    ):
        if evidence := rule(view):
            yield Signal(rule.__name__, evidence)
