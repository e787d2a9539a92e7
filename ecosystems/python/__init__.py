"""Python, with pytest, unittest and Django's runner."""
