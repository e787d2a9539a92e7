"""Reviews a diff by the agreement of several models."""
