"""Rust, with cargo-nextest."""
