"""The only door to a model: prices, the ledger, retries, providers and recorded answers."""
