"""What earlier runs showed: the store, merging, signatures, flakes and health."""
