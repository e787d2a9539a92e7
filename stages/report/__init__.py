"""Writes what a developer reads: the report, its annotations and the prompts for an agent."""
