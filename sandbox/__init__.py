"""Everything that runs the user's code: the copy of the checkout, confinement and processes."""
