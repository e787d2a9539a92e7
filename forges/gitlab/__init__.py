"""GitLab: its CI, and the notes on its merge requests."""
