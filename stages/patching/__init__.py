"""Makes patches without touching the checkout, for the stages that suggest them and try them.

`places.py` says which files a patch may change, `edits.py` turns a model's edits into new
contents, and `diff.py` writes those as a patch for `git apply`.
"""
