"""Reads the findings of linters, type checkers, formatters, compilers and coverage floors.

`streams` parts a log by the package that printed it, and `findings` applies the formats that
`tools.toml` describes. To teach a new tool, add a few lines to that file.
"""
