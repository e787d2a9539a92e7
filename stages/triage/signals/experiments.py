"""These signals show what experiments proved. No other signals can outweigh them."""

from ....ecosystems.roles import role_of
from ....schemas.bundle import Quote
from ....schemas.change import Role
from ....schemas.disturbance import Kind
from ....schemas.history import Outcome
from ....schemas.proof import Trigger
from .registry import signal
from .view import View


@signal
def repeats_in_fresh_processes(view: View) -> Quote | None:
    return view.headline if view.bundle.findings and view.bundle.findings.repeats else None


@signal
def passed_in_a_fresh_process(view: View) -> Quote | None:
    return view.headline if view.bundle.findings and view.bundle.findings.repeats is False else None


@signal
def fails_only_after_other_tests(view: View) -> Quote | None:
    return view.headline if view.bundle.findings and view.bundle.findings.after else None


@signal
def provoked_on_demand(view: View) -> Quote | None:
    """A zone is left out, since that is the machine's."""
    trigger = _trigger(view)
    return view.headline if trigger and trigger.kind != Kind.ZONE else None


@signal
def provoked_race_is_in_the_product(view: View) -> Quote | None:
    trigger = _trigger(view)
    if not (trigger and trigger.race and trigger.race.is_in_the_product):
        return None
    return next((Quote(each.text, each.path, each.line) for each in trigger.sides), view.headline)


@signal
def provoked_race_is_in_the_test(view: View) -> Quote | None:
    trigger = _trigger(view)
    is_the_tests = trigger and trigger.race and not trigger.race.is_in_the_product
    return (view.bundle.statement or view.headline) if is_the_tests else None


@signal
def culprit_is_in_the_product(view: View) -> Quote | None:
    return view.headline if Role.PRODUCT in _roles(view) else None


@signal
def culprit_is_in_the_tests(view: View) -> Quote | None:
    """A test is the culprit. If the product changed too, the test may have found a fault."""
    return view.headline if _roles(view) == {Role.TEST} and not view.reached else None


@signal
def culprit_is_in_the_setup(view: View) -> Quote | None:
    roles = _roles(view)
    is_a_package = view.bundle.findings and view.bundle.findings.proof.packages
    is_a_setting = roles and roles <= {Role.SETUP, Role.DEPENDENCIES}
    return view.headline if is_a_package or is_a_setting else None


@signal
def fails_at_a_base_that_was_green(view: View) -> Quote | None:
    """The same code passed before, so something around it has changed."""
    findings = view.bundle.findings
    was_green = view.analysis.outcomes.endswith(Outcome.PASSED)
    is_steady = findings and findings.repeats and findings.fails_without_change
    return view.headline if is_steady and was_green else None


def _trigger(view: View) -> Trigger | None:
    return view.bundle.findings and view.bundle.findings.proof.trigger


def _roles(view: View) -> set[Role]:
    return {role_of(each.path) for each in view.bundle.culprits}
