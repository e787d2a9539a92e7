"""Fits the weights of `rules.toml` to labelled cases, and scores them on projects left out."""
