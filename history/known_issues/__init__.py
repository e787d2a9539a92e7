"""Known issues: what `.whyred.toml` excuses, and which of its entries can go."""
