"""The machine. Nothing but these rows, swept in order, changes a failure's state.

A failure takes the first row that leaves its state and whose condition holds. An exception in any
row leads to `internal_error`, for that failure alone.
"""

from typing import Any

from ..schemas.state import Analysed, Bundled, Fixed, Normalised, RootCaused, State, Triaged
from ..schemas.triage import Reported
from . import steps
from .rows import Ask, At, Row

NORMALISED = At(State.NORMALISED, Normalised)
ANALYSED = At(State.ANALYSED, Analysed)
BUNDLED = At(State.BUNDLED, Bundled)
TRIAGED = At(State.TRIAGED, Triaged)
ROOT_CAUSED = At(State.ROOT_CAUSED, RootCaused)
FIXED = At(State.FIXED, Fixed)
REPORTED = At(State.REPORTED, Reported)

MISSING_HISTORY = At(State.MISSING_HISTORY, Normalised)
NO_KEY = At(State.NO_KEY, Bundled)
API_ERROR = At(State.API_ERROR, Bundled)
BUDGET_EXHAUSTED = At(State.BUDGET_EXHAUSTED, Bundled)
INTERNAL_ERROR = At(State.INTERNAL_ERROR, Normalised)

Table = tuple[Row[Any, Any] | Ask[Any, Any, Any], ...]

TABLE: Table = (
    Row(NORMALISED, MISSING_HISTORY, steps.without_history, when=steps.lacks_history),
    Row(NORMALISED, ANALYSED, steps.analyse),
    Row(MISSING_HISTORY, ANALYSED, steps.analyse),
    Row(ANALYSED, BUNDLED, steps.bundle),
    Row(BUNDLED, NO_KEY, steps.without_model, when=steps.lacks_model),
    Row(NO_KEY, TRIAGED, steps.triage_by_rules),
    Ask(BUNDLED, TRIAGED, steps.ask_verdict, steps.take_verdict),
    Ask(TRIAGED, ROOT_CAUSED, steps.ask_cause, steps.take_cause, when=steps.deserves_root_cause),
    Ask(ROOT_CAUSED, FIXED, steps.ask_fix, steps.take_fix, when=steps.deserves_fix, at_once=True),
    Row(TRIAGED, REPORTED, steps.report),
    Row(ROOT_CAUSED, REPORTED, steps.report),
    Row(FIXED, REPORTED, steps.report),
    Row(API_ERROR, REPORTED, steps.report),
    Row(BUDGET_EXHAUSTED, REPORTED, steps.report),
    Row(INTERNAL_ERROR, REPORTED, steps.report),
)
