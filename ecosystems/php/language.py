"""PHP."""

import re

from ...schemas.bundle import MissingKind
from ..language import Language

_PATH = r"(?P<path>(?:[A-Za-z]:)?[^:\"'<>()]+\.php)"


class Php(Language):
    suffixes = (".php",)

    test_files = r"(?:Tests?|IT|Spec|Cest)\.php$"
    manifests = r"composer\.json"
    setup_files = r"\.php-version"
    libraries = r"^phar:|^/usr/share/php/"

    frames = (
        # The function on a numbered line is the one that it calls, not the one that it is in.
        re.compile(rf"#\d+ {_PATH}\((?P<line>\d{{1,9}})\): "),
        re.compile(rf"(?:.* in |at )(?=[/\w]){_PATH}(?::| on line )(?P<line>\d{{1,9}})$"),
        re.compile(rf"(?=/|[A-Za-z]:|\S+$){_PATH}:(?P<line>\d{{1,9}})$"),
    )

    values = r"^[-+](?![-+]{2} ).+"
    slips = r"DivisionByZeroError|ArgumentCountError|UnhandledMatchError"
    unparsable = r"ParseError: syntax error"
    comparisons = (
        r"Failed asserting that (?!two )(?P<actual>.{1,600}?)"
        r" (?:is identical to|matches expected|is equal to) (?P<expected>.+)\.$",
        r"\AFailed asserting that two .*\n--- Expected\n\+\+\+ Actual\n@@ @@\n(?: .*\n)*+"
        r"-(?P<expected>.+)\n(?:-.*\n)*+\+(?P<actual>.+)",
    )
    missing = {
        MissingKind.NAME: [
            r"Call to undefined (?:method|function) (?:[\w\\]+(?:::|\\))?(?P<name>\w+)\(",
            r"Undefined (?:variable|property|constant):? \"?(?:[\w\\]+::)?\$?(?P<name>\w+)",
            r"Error: Class \"(?:\w+\\)*(?P<name>\w+)\" not found",
        ],
        MissingKind.ARGUMENT: [
            r"Unknown named parameter \$(?P<name>\w+)",
            r"Too few arguments to function (?:[\w\\]+(?:::|\\))?(?P<name>\w+)\(",
        ],
        MissingKind.KEY: [r"Undefined array key \"(?P<name>[^\"]+)\""],
    }
