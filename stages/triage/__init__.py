"""The keyless classifier: named signals, weighed into a verdict."""
