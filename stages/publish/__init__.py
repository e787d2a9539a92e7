"""What whyred says to GitHub."""
