"""These files run inside the project's own Python, so they import nothing of whyred."""
