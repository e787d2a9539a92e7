"""Keeps the history, and reads from it whether a failure is new, broken or flaky."""
