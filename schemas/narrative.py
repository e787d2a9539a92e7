"""Defines `report` in `triage.json`, which holds the report's sentences as plain text."""

from msgspec import Struct

from .advice import Basis
from .analysis import Course
from .bundle import Quote
from .history import Outcome
from .verdict import Suspect


class CauseText(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """This is what the report and the terminal say about one cause."""

    failures: tuple[str, ...] = ()  # by id; the first stands for the rest
    basis: Basis | None = None  # of the answer to "is this mine?"
    course: Course = Course.NONE
    commit: str = ""  # at which that course began
    in_tests: bool = True  # as opposed to a file or the whole run
    was_rerun: bool = False
    next_step: str = ""
    error: str = ""
    difference: tuple[str, ...] = ()  # the runner's diff, where that line hides the values
    raised_at: Suspect | None = None
    other_errors: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()  # the last lines of a command that failed outside any test
    suspect: Suspect | None = None
    excerpt: tuple[str, ...] = ()  # of the hunk that is blamed
    disagrees: bool = False  # The change's new code and its new test do.
    assertion: Quote | None = None  # at which the test stopped, where lines are ranked
    ranked: tuple[Quote, ...] = ()  # the source of the first few in `proof.ranked`
    proved: str = ""
    observed: str = ""
    inferred: str = ""
    outcomes: tuple[Outcome, ...] | None = None  # the last on the default branch, if it is known
    update_command: str | None = None
    quarantine: str = ""  # the entries to paste into `.whyred.toml`


class Narrative(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str = ""
    causes: tuple[CauseText, ...] = ()  # the most pressing first
    prompts: tuple[str, ...] = ()  # for a coding agent, of the first few fixes
    fixes: int = 0  # in `fixes.json`
    patch_file: str = ""  # from the root, if any fix was verified
    locks: tuple[str, ...] = ()  # the lock files that a pin outdates, each with its command
    footer: str = ""
