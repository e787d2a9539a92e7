"""This program runs in the place of `go test`, and imports nothing of whyred."""
