"""Prices, limits, retries and records every call to a model. No other package makes one."""
