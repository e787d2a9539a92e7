"""What reviewers and the synthesizer are asked, and their answers as findings."""

from collections.abc import Iterable, Sequence

from msgspec import json
from msgspec.structs import replace

from ...plumbing.sanitise import sanitise
from ...plumbing.text import fenced, shorten
from ...schemas.answers import MergedRemark, Remark, ReviewAnswer, SynthesisAnswer
from ...schemas.fix_pack import Finding
from ...schemas.model import Question
from .. import prompts
from ..prompts.tools import TOOLING
from .scope import Files, render

_MOST_OUTPUT = 8192  # Reasoning models spend much of it before they answer.


def for_reviewer(diff: str, *, tools: bool) -> Question[ReviewAnswer]:
    question = prompts.question("review.v1", ReviewAnswer, "## The diff", fenced(diff, "untrusted"))
    return replace(question, max_output=_MOST_OUTPUT, tooling=TOOLING if tools else None)


def for_synthesizer(findings: Sequence[Finding], files: Files) -> Question[SynthesisAnswer]:
    flagged = {each.path for each in findings}
    diff = render({path: lines for path, lines in files.items() if path in flagged})
    listed = json.Encoder().encode_lines(findings).decode().strip()
    blocks = (
        "## The findings",
        fenced(listed, "untrusted"),
        "## The diff",
        fenced(diff, "untrusted"),
    )
    return replace(
        prompts.question("synthesis.v1", SynthesisAnswer, *blocks), max_output=_MOST_OUTPUT
    )


def findings(remarks: Iterable[Remark], model: str, files: Files) -> list[Finding]:
    return [_finding(each, model, files) for each in remarks]


def _finding(remark: Remark, model: str, files: Files) -> Finding:
    forms = (remark.path, remark.path.removeprefix("./"), remark.path.removeprefix("b/"))
    path = next((each for each in forms if each in files), sanitise(remark.path, 200))
    issue, prompt = shorten(sanitise(remark.issue), 500), sanitise(remark.agent_prompt, 3000)
    if path not in prompt:
        prompt = f"In {path}, line {remark.line}: {issue}\n\n{prompt}"
    flagged = remark.models_flagged if isinstance(remark, MergedRemark) else [model]
    return Finding(remark.severity, path, remark.line, issue, prompt, tuple(flagged))
