"""Gathers the evidence about a failure from the report, the checkout and the diff."""
