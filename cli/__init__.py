"""Commands, settings and the terminal. The only reader of environment variables."""
