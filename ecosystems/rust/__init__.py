"""Rust, with `cargo test` and cargo-nextest."""
