"""GitHub: its Actions, its API, its artifacts, and the relay for forks."""
