"""Says whether an earlier run's failures are fixed in the working tree.

`judgement.py` defines the answers, and `session.py` gets one for each failure: from `tests.py` for
a test, which asks `flakes.py` about a trigger, and from `findings.py` for a check's finding.
`conditions.py` turns what the earlier run found out into interventions again.

A pass is not enough to call a failure fixed. It must be a pass where there was reason to expect
the failure. Where there was none, the answer is that it could not be checked.
"""
