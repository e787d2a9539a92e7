"""Finds, fetches and lays over other versions of the packages in `node_modules`."""
