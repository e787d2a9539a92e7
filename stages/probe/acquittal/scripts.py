"""Tells whether an edit of a script can have changed what was installed, or how whyred started."""

import re
from itertools import chain, dropwhile, zip_longest

from ....sandbox.content import text_of
from ..hunks import File

_PREPARES = re.compile(r"\b(?:whyred|install|sync|export|npm (?:ci|i)|add|download|curl|wget)\b")
# A rule of make: its targets, its prerequisites and its recipe.
_RULE = re.compile(r"^([\w./ -]+):(?!:?=)([^=\n]*(?:\n(?:\t.*|#.*|$))*)", re.MULTILINE)
_IDLE = re.compile(r"^(?:#.*|\s*)(?:\n|\Z)", re.MULTILINE)


def may_prepare_the_run(file: File) -> bool:
    """Says whether a shell script, before the edit or after it, installs or starts whyred."""
    old, new = (_IDLE.sub("", text_of(each)) for each in (file.old, file.new))
    return old != new and bool(_PREPARES.search(old + new))


def edits_only_idle_rules(makefile: File) -> bool:
    """Says whether the edit leaves alone all variables, and all rules that lead to an install.

    A new rule runs only if something else is changed to call it. What another rule did
    in an earlier step is a build, which the controls look for.
    """
    texts = [text_of(each) for each in (makefile.old, makefile.new)]
    old, new = (_rules(each) for each in texts)
    if len({_IDLE.sub("", _RULE.sub("", each)) for each in texts}) > 1:
        return False
    bodies = {name: old.get(name, "") + new.get(name, "") for name in old.keys() | new.keys()}
    waiting = [name for name in old if old[name] != new.get(name) and name != ".PHONY"]
    for name in waiting:  # The lines before the first edit did what they always do.
        pairs = zip_longest(old[name].split("\n"), new.get(name, "").split("\n"), fillvalue="")
        bodies[name] = "\n".join(chain(*dropwhile(lambda pair: pair[0] == pair[1], pairs)))
    for name in waiting:
        if _PREPARES.search(bodies[name]) or "$" in bodies[name]:  # A variable may hide a command.
            return False
        waiting += bodies.keys() & set(bodies[name].split()).difference(waiting)
    return True


def _rules(text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for targets, body in _RULE.findall(text):
        for name in targets.split():
            lines = _IDLE.sub("", f"{body}\n").replace("\\\n", " ")
            found[name] = found.get(name, "") + lines
    return found
