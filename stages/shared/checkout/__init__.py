"""The project under test: its files, its paths and its git history. Read-only."""
