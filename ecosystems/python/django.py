"""Django's runner. It is built on unittest, and its reports can't be told from unittest's."""

import posixpath
import re

from ...checkout.files import Checkout
from ...checkout.folders import folders_above

COMMAND = ("python", "manage.py", "test")
_IMPORT = re.compile(r"^\s*(?:from|import) (?:django|rest_framework)\b", re.MULTILINE)


def is_used_in(file: str, checkout: Checkout) -> bool:
    return bool(_IMPORT.search(checkout.read(file) or ""))


def project_of(file: str, checkout: Checkout) -> str | None:
    """The folder of the nearest `manage.py` above a test, if that is Django's."""
    scripts = (posixpath.join(up, "manage.py") for up in folders_above(file))
    return next((posixpath.dirname(each) for each in scripts if is_used_in(each, checkout)), None)
