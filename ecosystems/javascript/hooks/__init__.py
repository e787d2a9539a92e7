"""These files run inside the project's own Node processes."""
