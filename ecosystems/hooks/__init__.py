"""The files that the hooks of several ecosystems have in common.

A hook runs inside the project's own interpreters, so it imports nothing of whyred. For each run,
`hooking` copies every `hooks` folder into one, in which hooks import each other by file name.
"""
