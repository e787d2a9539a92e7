"""A signal is a function that returns the evidence that it found in a bundle, or None.

Its name says what it saw. What that means is in `rules.toml`.
"""

from . import (
    announcements,
    breakage,
    dependencies,
    environment,
    experiments,
    intent,
    named_causes,
    races,
    repetition,
    test_design,
)
from .registry import find

__all__ = [
    "announcements",
    "breakage",
    "dependencies",
    "environment",
    "experiments",
    "find",
    "intent",
    "named_causes",
    "races",
    "repetition",
    "test_design",
]
