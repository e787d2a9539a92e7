"""Looks for a disturbance under which a flaky test fails every time, and for whose race it is.

A `Search` tries disturbances, within its share of the time. Each way to provoke is a generator of
the `Candidate`s that it found with one. `questions/trigger.py` lists them, and proves a candidate.
"""
