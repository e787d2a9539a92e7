"""What stages have in common. Nothing here imports a stage."""
