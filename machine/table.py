"""Lists the moves that a failure can make.

A failure takes the first row that leaves its state and whose condition holds. An exception in any
row leads to `internal_error`, for that failure alone. `engine.py` hands all this to `transitions`.

`TABLE` has no annotation, since one would stop pyright from checking each row's types.
"""

from ..schemas.state import (
    Analysed,
    Bundled,
    Fixed,
    Normalised,
    Progress,
    RootCaused,
    State,
    Triaged,
)
from ..schemas.triage import Reported
from . import fixing, steps
from .rows import Ask, At, Row

NORMALISED = At[Normalised](State.NORMALISED)
ANALYSED = At[Analysed](State.ANALYSED)
BUNDLED = At[Bundled](State.BUNDLED)
PROBED = At[Bundled](State.PROBED)
TRIAGED = At[Triaged](State.TRIAGED)
ROOT_CAUSED = At[RootCaused](State.ROOT_CAUSED)
FIXED = At[Fixed](State.FIXED)
TRIED = At[Fixed](State.TRIED)
REPORTED = At[Reported](State.REPORTED)

MISSING_HISTORY = At[Normalised](State.MISSING_HISTORY)
PROBE_FAILED = At[Bundled](State.PROBE_FAILED)
NO_KEY = At[Bundled](State.NO_KEY)
API_ERROR = At[Bundled](State.API_ERROR)
BUDGET_EXHAUSTED = At[Bundled](State.BUDGET_EXHAUSTED)
INTERNAL_ERROR = At[Progress](State.INTERNAL_ERROR)
READY = BUNDLED | PROBED | PROBE_FAILED
UNANSWERED = (API_ERROR, BUDGET_EXHAUSTED)

# fmt: off
TABLE = (
    Row(NORMALISED, MISSING_HISTORY, steps.without_history, when=steps.lacks_history),
    Row(NORMALISED, ANALYSED, steps.analyse),
    Row(MISSING_HISTORY, ANALYSED, steps.analyse),
    Row(ANALYSED, BUNDLED, steps.bundle),
    Row(BUNDLED, TRIAGED, steps.triage_as_known, when=steps.is_known),
    Ask(BUNDLED, PROBED, steps.ask_proof, steps.experiment, steps.take_proof, [PROBE_FAILED],
        when=steps.may_be_probed, width=lambda _: 1, urgency=steps.suspicion),
    Row(READY, TRIAGED, steps.triage_as_finding, when=steps.is_finding),
    Row(READY, NO_KEY, steps.without_model, when=steps.lacks_model),
    Row(NO_KEY, TRIAGED, steps.triage_by_rules),
    Ask(READY, TRIAGED, steps.ask_verdict, steps.consult, steps.take_verdict, UNANSWERED),
    Ask(TRIAGED, ROOT_CAUSED, steps.ask_cause, steps.consult, steps.take_cause, UNANSWERED,
        when=steps.deserves_root_cause),
    Ask(ROOT_CAUSED, FIXED, fixing.ask_fix, steps.consult, fixing.take_fix, UNANSWERED,
        when=fixing.deserves_fix, at_once=True),
    Row(TRIAGED, FIXED, fixing.take_own_fix, when=fixing.needs_no_model),
    Ask(TRIED, FIXED, fixing.ask_again, steps.consult, fixing.take_second_fix, UNANSWERED,
        when=fixing.deserves_second_try),
    Ask(FIXED, TRIED, fixing.ask_trial, fixing.try_fixes, fixing.take_trial, (),
        when=fixing.may_be_tried, width=lambda _: 1, urgency=fixing.formatters_last,
        cause=fixing.what_is_fixed),
    Row(TRIAGED, REPORTED, steps.report),
    Row(ROOT_CAUSED, REPORTED, steps.report),
    Row(FIXED, REPORTED, steps.report),
    Row(TRIED, REPORTED, steps.report),
    Row(API_ERROR, REPORTED, steps.report),
    Row(BUDGET_EXHAUSTED, REPORTED, steps.report),
    Row(INTERNAL_ERROR, REPORTED, steps.report),
)
# fmt: on
