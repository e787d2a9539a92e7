"""The commands that a triage prints."""

import re

from probing import variables
from project import process


def watched(*words, **more):
    """`whyred test`, without experiments."""
    return process("test", "--no-probe", "--", *words, env=variables(**more))


def commands(result):
    return {each["title"]: each["command"] for each in result.failures}


def update_command(result):
    """The report's first, which the terminal has too."""
    command = re.search(r"was meant, update [\w ]+: `(.+)`", result.report)[1]
    assert command in result.stdout
    assert command not in commands(result).values()
    return command
