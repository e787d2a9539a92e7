"""The work of each state. Stages never change a state or call each other."""
