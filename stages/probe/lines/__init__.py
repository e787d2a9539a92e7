"""Looks inside hunks, for the lines that are likeliest to hold a slip.

New code has no right version to go back to, so nothing here is a proof, except for `statements.py`.

- `spectrum.py` records the changed lines that the failing test runs, and which other tests do.
- `source.py` reads what a line is, and what it depends on.
- `ranking.py` weighs each line by those, and by the error.
- `mutants.py` makes small edits of a line, and `mending.py` sees whether one makes the test pass.
- `statements.py` cuts a long hunk into statements, each of which can be undone alone.
"""
