"""This file runs in the place of `cargo test`."""
