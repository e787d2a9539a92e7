"""A signal is a function that returns the evidence that it found in a bundle, or None.

Its name says what it saw. What that means is in `rules.toml`.
"""

from . import breakage, environment, intent, races, repetition, test_design
from .view import SIGNALS, View

__all__ = [
    "SIGNALS",
    "View",
    "breakage",
    "environment",
    "intent",
    "races",
    "repetition",
    "test_design",
]
