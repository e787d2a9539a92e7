"""The questions that are asked about each failure. The package above says how to add one."""

from dataclasses import replace

from ..case import Case, Question
from . import (
    base,
    built,
    hash_seed,
    leftovers,
    many_repeats,
    order,
    rates,
    repeats,
    trigger,
    which_hunks,
    which_lines,
    which_packages,
)

_WHOSE: tuple[Question, ...] = (
    trigger.holds_at_base,
    which_packages.ask_before_the_hunks,
    which_hunks.ask,
    which_packages.after_a_bump,
    which_packages.after_drift,
    base.ask,
)

QUESTIONS: tuple[Question, ...] = (
    repeats.fails_alone,
    leftovers.fails_without_home_files,
    leftovers.fails_without_leftovers,
    hash_seed.ask_with_the_stored_seed,
    hash_seed.ask_where_only_the_order_is_wrong,
    trigger.ask_before_a_slow_suite,
    order.fails_after_others,
    trigger.ask,
    order.fails_among_all,
    built.ask,
    *_WHOSE,
    many_repeats.fails_when_repeated,
    hash_seed.ask,
    trigger.ask,  # It may only now have shown that it comes and goes.
    *_WHOSE,  # A flake that now fails on demand gets the ordinary questions.
    repeats.how_often,
    rates.ask,
    many_repeats.has_data_race,
)


def investigate(case: Case) -> Case:
    """Asks each question in turn, until one meets an obstacle. None stops the ranking of lines."""
    for question in QUESTIONS:
        found = question(case)
        if case.is_misled_by_forks():
            case.experiments.trusts_forks = False
            found = question(case)
        case = replace(case, found=found or case.found)
        if case.found.obstacle:
            break
    return replace(case, found=which_lines.ask(case) or case.found)
