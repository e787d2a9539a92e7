"""Takes each failure through a state machine, from its report to its verdict."""
