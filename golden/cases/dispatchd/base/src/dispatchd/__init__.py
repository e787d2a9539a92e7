"""Courier scheduling and merchant webhooks."""

__version__ = "0.7.0"
