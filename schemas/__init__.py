"""Frozen values that cross a stage or reach a file. No I/O."""
