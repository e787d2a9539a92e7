"""Loaded by every Python under a test command, so it keeps to syntax that any Python can read."""

import os
import sys

HERE = os.path.dirname(__file__)
OLDEST_PYTHON = (3, 7)

if sys.version_info[:2] >= OLDEST_PYTHON:
    __import__("whyred_imports")
sys.path[:] = [each for each in sys.path if each != HERE]

# Load the `sitecustomize` that this file hides, if there is one.
ours = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError as error:
    if __name__ not in str(error):
        raise
finally:
    sys.modules.setdefault(__name__, ours)
