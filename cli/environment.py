"""What the process's environment says."""

import os
import re

_SECRET_VARIABLE = re.compile(r"(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$")
_SHORTEST_SECRET = 10  # Below it lie words such as "postgres", which tests also say in the open.


def secrets() -> list[str]:
    values = (value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name.upper()))
    lines = (line.strip() for value in values for line in value.splitlines())
    return [line for line in lines if len(line) >= _SHORTEST_SECRET]
