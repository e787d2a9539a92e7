"""Plumbing that knows nothing of tests: redaction, fences and words, and atomic writes."""
