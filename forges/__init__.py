"""Each forge has a folder, and is listed here."""

from .forge import Forge, Variables
from .github.forge import GitHub
from .gitlab.forge import GitLab

FORGES = (GitHub, GitLab)


def detect(variable: Variables) -> Forge:
    """The forge whose CI this is. Outside any, one that does nothing."""
    return next((each for each in FORGES if variable(each.flag) == "true"), Forge)(variable)
