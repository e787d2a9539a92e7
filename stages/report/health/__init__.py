"""Shows the health of a suite as a page, and in short for the terminal and the job summary."""
