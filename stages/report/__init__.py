"""What a developer reads."""
