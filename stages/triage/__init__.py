"""Classifies a failure without a model, by weighing named signals into a verdict."""
