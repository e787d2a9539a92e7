"""The options that several commands share. Each also comes from a `WHYRED_*` variable."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option
from typer.core import TyperCommand

from ..budget.ledger import Limits
from ..budget.prices import Price
from ..budget.wire import DEFAULT_MODEL
from ..plumbing.text import slug
from ..sandbox.allowances import Allowances
from . import environment

FOLDER = Path(".whyred")
CALIBRATION = FOLDER / "calibration.json"
_TOGETHER = "For all calls together."


def setting(name: str, help: str, metavar: str | None = None, **more: Any) -> Any:
    variable = "WHYRED_" + name.upper().replace("-", "_")
    flags = f"--{name}/--no-{name}" if more.pop("negatable", False) else f"--{name}"
    return Option(flags, envvar=variable, help=help, metavar=metavar, readable=False, **more)


def amount(name: str, help: str, metavar: str) -> Any:
    def number(value: float | None) -> float | None:
        if value is not None and math.isnan(value):
            raise BadParameter("give a number")
        return value

    return setting(name, help, metavar, min=0, callback=number)


Name = Annotated[
    str, setting("name", "A matrix leg or a package, with a history of its own.", "NAME")
]
Repo = Annotated[
    Path, setting("repo", "The checkout that was tested.", "DIR", exists=True, file_okay=False)
]
Base = Annotated[
    str | None, setting("base", "Default: from the CI event, else the default branch.", "REF")
]
Diff = Annotated[
    Path | None, setting("diff", "A unified diff, where there is no git history.", "FILE")
]
HistoryFile = Annotated[Path | None, setting("history", "Default: .whyred/history.json.", "FILE")]
Out = Annotated[Path, setting("out", "The folder of the outputs.", "DIR")]
Model = Annotated[str | None, setting("model", f"Default: {DEFAULT_MODEL}.", "ID")]
AllOwners = Annotated[
    bool, setting("all-owners", "Ask for a root cause and a fix whoever the owner is.")
]
CalibrationFile = Annotated[
    Path, setting("calibration", "What was measured about the classifier.", "FILE")
]
ProbeAllow = Annotated[
    list[str] | None,
    Option(
        "--probe-allow",
        metavar="WHAT",
        help="A path that experiments may write, a HOST:PORT that they may reach, or `all`;"
        " repeatable.  [env var: WHYRED_PROBE_ALLOW]",
    ),
]
ProbeSetup = Annotated[
    str, setting("probe-setup", "Builds what the tests need, in each version.", "COMMAND")
]
# A comma or a line break ends a value. A space does so only before what can begin one.
_BETWEEN_ALLOWANCES = re.compile(r"\s*[,\n]\s*|\s+(?=[/~]|\.\.?/|[\w.-]+:\d+\b|all$)")


def parse_allowances(values: list[str] | None) -> Allowances:
    listed = _BETWEEN_ALLOWANCES.split(environment.variable("WHYRED_PROBE_ALLOW"))
    try:
        return Allowances.parse(filter(None, values or listed))
    except ValueError as error:
        raise BadParameter(str(error), param_hint="--probe-allow") from error


def parse_price(text: str | None) -> Price | None:
    if not text:
        return None
    try:
        price = Price(*map(float, text.split(",")))
    except (TypeError, ValueError) as error:
        raise BadParameter("give two numbers, such as 2,10", param_hint="--price") from error
    if not all(0 <= each < math.inf for each in price):
        raise BadParameter("a price is zero or more", param_hint="--price")
    return price


@dataclass(frozen=True)
class Terms:
    """The options of every command that can call a model."""

    out: Out = FOLDER
    offline: Annotated[bool, setting("offline", "Call no model, and fetch no package.")] = False
    max_tokens: Annotated[int, setting("max-tokens", _TOGETHER, "N", min=0)] = Limits.tokens
    max_usd: Annotated[float, amount("max-usd", _TOGETHER, "X")] = Limits.usd
    deadline: Annotated[float, amount("deadline", _TOGETHER, "SECONDS")] = Limits.seconds
    timeout: Annotated[float, amount("timeout", "For one attempt at a call.", "SECONDS")] = 120
    price: Annotated[str | None, setting("price", "Dollars per million tokens.", "IN,OUT")] = None
    answers: Annotated[
        Path | None, setting("answers", "Recorded answers. Default: answers/ in --out.", "DIR")
    ] = None
    replay_only: Annotated[
        bool, setting("replay-only", "Use recorded answers, and never the network.")
    ] = False

    def __post_init__(self) -> None:
        parse_price(self.price)


@dataclass(frozen=True)
class Triaging:
    """The options of `run` and `test`."""

    name: Name = ""
    repo: Repo = Path()
    base: Base = None
    diff: Diff = None
    rerun: Annotated[
        list[str] | None,
        setting("rerun", "Another attempt at the same commit; repeatable.", "REPORT"),
    ] = None
    probe_seconds: Annotated[
        float | None,
        amount("probe-seconds", "For all experiments. Default: 120, or more for slow tests.", "N"),
    ] = None
    probe_allow: ProbeAllow = None
    probe_setup: ProbeSetup = ""
    history: HistoryFile = None
    write_history: Annotated[
        bool | None,
        setting("write-history", "Default: only in CI on the default branch.", negatable=True),
    ] = None
    keep_history: Annotated[
        bool, setting("keep-history", "Keep the history in the forge's package registry.")
    ] = False
    comment: Annotated[bool, setting("comment", "Keep one comment on the pull request.")] = False
    fail_on: Annotated[
        list[str] | None, setting("fail-on", "Exit 1 for these, such as new,product-race.", "KINDS")
    ] = None
    model: Model = None
    all_owners: AllOwners = False
    calibration: CalibrationFile = CALIBRATION

    @property
    def gate(self) -> tuple[str, ...]:
        return parse_gate(self.fail_on) if self.fail_on else ()


@dataclass(frozen=True)
class Verifying:
    """The options of `verify`."""

    out: Out = FOLDER
    repo: Repo = Path()
    all: Annotated[
        bool, Option("--all", help="Also count the failures that are not this change's.")
    ] = False
    probe_seconds: Annotated[
        float | None, amount("probe-seconds", "For all runs. Default: 900.", "N")
    ] = None
    probe_allow: ProbeAllow = None
    probe_setup: ProbeSetup = ""


TERMS, PATIENT_TERMS, TRIAGING = Terms(), Terms(deadline=24 * 3600), Triaging()
VERIFYING = Verifying()


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter, whose default has theirs."""
    parameters = signature(command).parameters
    groups: dict[str, Any] = {
        name: each.default for name, each in parameters.items() if is_dataclass(each.default)
    }
    flat = [each for name, each in parameters.items() if name not in groups] + [
        Parameter(f.name, Parameter.KEYWORD_ONLY, default=getattr(group, f.name), annotation=f.type)
        for group in groups.values()
        for f in fields(group)
    ]

    @wraps(command)
    def call(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = replace(group, **{f.name: given.pop(f.name) for f in fields(group)})
        command(**given)

    vars(call)["__signature__"] = Signature(flat)
    call.__annotations__ = {each.name: each.annotation for each in flat}
    return call


class WithCommitList(TyperCommand):
    """Lets `--commits` take all the words up to the next option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else 0
        words, flag = list[str](), ""
        for word in args[:end]:
            if word.startswith("-"):
                flag = word.partition("=")[0]
            elif flag == "--commits" != words[-1]:
                words.append(flag)
            words.append(word)
        return super().parse_args(ctx, words + args[end:])


def history_file(given: Path | None, name: str) -> Path:
    return given or FOLDER / (f"history-{slug(name)}.json" if name else "history.json")


_ITEM = re.compile(r"(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\}|[^,\n])+")


def parse_list(values: list[str] | None) -> tuple[str, ...]:
    """Split at newlines, and at commas outside a glob's braces."""
    items = (each.strip() for value in values or () for each in _ITEM.findall(value))
    return tuple(dict.fromkeys(filter(None, items)))


def parse_gate(values: list[str]) -> tuple[str, ...]:
    from ..stages.report.gate import KINDS

    kinds = tuple(re.findall(r"[^\s,]+", " ".join(values).lower().replace("_", "-")))
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise BadParameter(f"{unknown[0]} is none of {', '.join(KINDS)}", param_hint="--fail-on")
    return kinds
