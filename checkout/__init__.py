"""The user's repository, which is only read: its git history, its files and its paths."""
