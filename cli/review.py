"""`whyred review`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..checkout.files import Checkout
from ..forges.forge import Forge
from ..machine import outputs
from ..plumbing.text import count, shorten
from ..schemas.change import NoDiff
from ..schemas.fix_pack import FixPack
from ..stages.normalise.change import ChangeSource
from ..stages.report.footer import spending
from ..stages.report.markdown import prose
from ..stages.review.reviewing import NoPack, Panel, Review
from ..stages.review.scope import Scope
from . import forge
from .models import ModelSettings, dispatching, endpoint_for
from .terminal import say, warn

_MOST_SHOWN = 10


def review(
    repo: Path,
    source: ChangeSource,
    host: Forge,
    scope: Scope,
    panel: Panel,
    settings: ModelSettings,
) -> bool:
    """Whether a pack was written."""
    out = settings.terms.out
    file = out / outputs.FIX_PACK
    earlier = ""
    with suppress(OSError):
        file.unlink()  # It must never pass for this review's.
        earlier = f" The earlier {file} was removed."
    try:
        pack = _ask(Checkout(repo), source, scope, panel, settings)
        outputs.write_pack(out, pack)
    except (NoPack, NoDiff, OSError) as error:
        forge.notice(host, f"no fix-pack was written: {error}.{earlier}")
        forge.hand_over(host, prose(f"whyred review wrote no fix-pack: {error}."), {})
        return False
    _show(pack, file)
    summary = prose(" ".join([f"whyred review: {_headline(pack)}", *pack.notices]))
    forge.hand_over(host, summary, {"fixes": len(pack.fixes)})
    return True


def _ask(
    checkout: Checkout, source: ChangeSource, scope: Scope, panel: Panel, settings: ModelSettings
) -> FixPack:
    if settings.terms.offline or not (
        settings.terms.replay_only or any(map(endpoint_for, panel.models))
    ):
        raise NoPack(
            "whyred is offline"
            if settings.terms.offline
            else f"there is no API key for {', '.join(panel.models)}"
        )
    # One reviewer that hangs must leave time for the others' next steps, and for the synthesizer.
    timeout = min(settings.terms.timeout, settings.terms.deadline / 2)
    settings = replace(settings, terms=replace(settings.terms, timeout=timeout))
    models = [*panel.models, *filter(None, [panel.synthesizer])]
    with dispatching(settings, models, width=len(panel.models), retries=False) as dispatcher:
        return Review(panel, dispatcher).of(source.find(checkout), checkout, scope)


def _headline(pack: FixPack) -> str:
    fixes = "1 fix" if len(pack.fixes) == 1 else f"{len(pack.fixes)} fixes"
    answered = f"{pack.stats.models_succeeded} of {count(len(pack.models), 'model')}"
    return f"{fixes} from {answered}; {count(pack.dropped_singletons, 'singleton')} dropped."


def _show(pack: FixPack, file: Path) -> None:
    say(_headline(pack), bold=True)
    for fix in pack.fixes[:_MOST_SHOWN]:
        say(f"{fix.id} · {fix.severity} · {fix.path}:{fix.line} · {shorten(fix.issue, 120)}")
    for notice in pack.notices:
        warn(notice)
    say(f"{spending(pack.usage)}. Fix-pack: {file}", dim=True)
