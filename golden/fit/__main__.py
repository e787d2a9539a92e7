"""Fits the weights, and writes them with their measured accuracy into whyred's own checkout.

    python -m whyred.golden.fit OUT REAL_CASES PLANTED_CASES...

Both kinds of case are fitted, and the real ones are scored. Their figures go into OUT.
"""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...schemas.evaluation import Evaluation
from ...stages.triage import calibration
from ...stages.triage.weights import RULES_FILE, meanings, shipped
from .. import case, classifiers, publishing, trial
from ..classifiers import WITH_PROBES, WITHOUT_SOURCE
from . import behaviour, facts
from .regression import Fitted, fit
from .validation import Labelled, gains, left_out, samples

_GOLDEN_CASES = Path(__file__).parents[1] / "cases"
_PLAIN = "rules"


def main(out: str, real: str, *planted: str) -> None:
    def read(folders: Sequence[str]) -> list[Labelled]:
        return [_labelled(each) for folder in folders for each in case.find(Path(folder))]

    publish(read([real]), read(planted), Path(out))


def publish(real: Sequence[Labelled], planted: Sequence[Labelled], out: Path) -> None:
    every = samples(real) + samples(planted)
    fitted = fit(every)
    RULES_FILE.write_text(rewritten(RULES_FILE.read_text(encoding="utf-8"), fitted), "utf-8")
    judged = left_out(real, every, fitted)
    meanings.cache_clear()  # The fingerprint must be that of the new weights.
    shipped.cache_clear()
    behaviour.main(str(_GOLDEN_CASES))
    scores = {name: classifiers.of_verdicts(name, each) for name, each in judged.items()}
    without_source, plain = scores.pop(WITHOUT_SOURCE), judged[_PLAIN]
    columns = [classifiers.of_baseline(plain), *scores.values()]
    publishing.write_tables(Evaluation(classifiers=columns, without_source=without_source), out)
    facts.write(judged, out / "cases.csv")
    measured = publishing.calibration_of(scores[_PLAIN], plain)
    publishing.write_calibration([measured], calibration.SHIPPED)
    for name, gain in sorted(gains(every, fitted).items(), key=lambda each: each[1]):
        print(f"{gain:7.2f} {name}")


def rewritten(rules: str, fitted: Fitted) -> str:
    """Puts new weights into the rules. A zero keeps its sign, which bounds the next fit."""

    def entry(found: re.Match[str]) -> str:
        signs = meanings()[found["name"]].fitted
        pairs = (f"{key} = {w or signs[key] * 0:.1f}" for key, w in fitted[found["name"]].items())
        return f"{found['head']}fitted = {{ {', '.join(pairs)} }}"

    return re.sub(r"(?P<head>\[(?P<name>\w+)\]\n(?:.+\n)*?)fitted = .*", entry, rules)


def _labelled(each: case.Case) -> Labelled:
    with TemporaryDirectory() as scratch:
        found = trial.run(each, Path(scratch))
        trials = {_PLAIN: found, WITHOUT_SOURCE: trial.without_source(each)}
        if findings := each.findings:
            trials[WITH_PROBES] = found.knowing(findings)
        return Labelled(each, {name: judged.value.bundle for name, judged in trials.items()})


if __name__ == "__main__":
    main(*sys.argv[1:])
