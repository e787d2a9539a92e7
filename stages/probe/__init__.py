"""Runs failed tests again, in a scratch copy, to prove whose failure each is."""
