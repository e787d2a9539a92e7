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
from . import behaviour
from .regression import Fitted, fit
from .validation import Labelled, gains, left_out, samples

_GOLDEN_CASES = Path(__file__).parents[1] / "cases"


def main(out: str, real: str, *planted: str) -> None:
    def read(folders: Sequence[str]) -> list[Labelled]:
        return [_labelled(each) for folder in folders for each in case.find(Path(folder))]

    publish(read([real]), read(planted), Path(out))


def publish(real: Sequence[Labelled], planted: Sequence[Labelled], out: Path) -> None:
    every = samples(real, planted)
    fitted = fit(every)
    RULES_FILE.write_text(rewritten(RULES_FILE.read_text(encoding="utf-8"), fitted), "utf-8")
    plain, probed = left_out(real, every, fitted)
    meanings.cache_clear()  # The fingerprint must be that of the new weights.
    shipped.cache_clear()
    behaviour.main(str(_GOLDEN_CASES))
    scores = classifiers.of_verdicts("rules", plain)
    columns = [classifiers.of_baseline(plain), scores]
    columns += [classifiers.of_verdicts(classifiers.WITH_PROBES, probed)] if probed else []
    publishing.write_tables(Evaluation(classifiers=columns), out)
    publishing.write_calibration([publishing.calibration_of(scores, plain)], calibration.SHIPPED)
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
        found, findings = trial.run(each, Path(scratch)), each.findings
        probed = found.knowing(findings).value.bundle if findings else None
        return Labelled(each, found.value.bundle, probed)


if __name__ == "__main__":
    main(*sys.argv[1:])
