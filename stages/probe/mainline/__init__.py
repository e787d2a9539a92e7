"""Finds the commit of the default branch that brought a failure, and whether a rebase cures it.

`commits.py` turns commits and merges into interventions, and `search.py` asks about them. What a
run showed is told by a witness, of which tests have one kind and checks another.
"""
