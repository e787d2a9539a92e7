"""Signatures, clusters, and what the history says about a failure."""
