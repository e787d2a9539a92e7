"""Tells whether a run with the change undone was truly a run of the base.

Undoing restores the files. It does not take back what earlier steps of the job installed or built
from them, so an acquittal must show that none of that had a part in the failure.
"""
