"""Forges: a file each, listed here."""

from .forge import Forge, Variables
from .github import GitHub
from .gitlab import GitLab

FORGES = (GitHub, GitLab)


def detect(variable: Variables) -> Forge:
    """The forge whose CI this is. Outside any, one that does nothing."""
    return next((each for each in FORGES if variable(each.flag) == "true"), Forge)(variable)
