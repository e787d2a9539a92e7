"""The transition table, and what runs it."""
