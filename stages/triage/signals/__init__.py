"""A signal is a function that returns the evidence that it found in a bundle, or None.

Its name says what it saw. What that means is in `rules.toml`.
"""

from . import (
    announcements,
    breakage,
    environment,
    experiments,
    intent,
    races,
    repetition,
    test_design,
)
from .registry import find

__all__ = [
    "announcements",
    "breakage",
    "environment",
    "experiments",
    "find",
    "intent",
    "races",
    "repetition",
    "test_design",
]
