"""Cypress, whose reports are Mocha's, though Mocha can't run its tests."""

import re

from ..reading.xml_cases import Case
from ..runner import Target
from .mocha import Mocha

_SPEC = re.compile(r"\.cy\.\w+$|(?:^|[/\\])cypress[/\\]")


class Cypress(Mocha):
    name = "cypress"
    steered_as = ""
    config_files = r"cypress\.config\.\w+"
    drives_a_server = True
    retrying_comparison = "Timed out retrying"

    def signs(self, case: Case) -> bool:
        return super().signs(case) and bool(_SPEC.search(case.file or case.latest_file))

    def command(self, target: Target) -> list[str]:
        """It selects whole files only, and the report names neither its mode nor its server."""
        return []
