"""Report formats: a file each, listed in `registry`."""
