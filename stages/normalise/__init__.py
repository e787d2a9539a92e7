"""Turns report files, in any format, into one `TestRun`, and the diff into one `Change`."""
