"""Holds labelled cases, and the evaluation that scores a classifier on them."""
