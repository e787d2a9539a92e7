"""These files run between a build tool's script and Java, and import nothing of whyred."""
