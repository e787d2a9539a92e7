"""Defines the frozen values that cross a stage or reach a file. Nothing here does I/O."""
