"""Tries a suggested fix in the sandbox, and collects the patches that were shown to work.

`trials.py` takes a fix through these steps, and any of them may end in `NotVerified`:

1. `recipes.py` makes the patch, from a model's edits, a tool's own command or a pin.
2. `cheating.py` reads a model's patch for ways to pass a test without mending anything.
3. `cure.py` runs the cause's failures with the patch, as `whyred verify` would.
4. `other_tests.py` runs the change's own tests, and those beside the failures.

`patched.py` is the sandbox as all these see it.
"""
