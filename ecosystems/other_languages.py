"""Languages of which whyred knows only the paths."""

import re

from .language import Language, place


class Others(Language):
    """Swift and C, and any line of Ruby, PHP, Rust or C# that their own files don't claim."""

    test_files = r"(?:Tests?|IT|Spec)\.swift$"
    compiled = r"\.(?:swift|[ch](?:pp)?|cc|proto|wasm)$"
    libraries = r"(?:^|/)(?:gems|\.cargo|rustc)/"
    frames = (re.compile(r"(?:.{0,200} at |at |# )?" + place("(?:rb|php|rs|cs|swift|cc|cpp|c)")),)


class Elixir(Language):
    suffixes = (".ex", ".exs")
    manifests = r"mix\.exs"
    frames = (re.compile(r"(?:\(\w+ [\w.-]+\) )?" + place("exs?") + r"(?:: |$)"),)


class Dart(Language):
    suffixes = (".dart",)
    manifests = r"pubspec\.yaml"
    frames = (
        re.compile(r"(?:package:\w+/)?(?P<path>[^\s:]+\.dart) (?P<line>\d{1,9}):\d+ "),
        re.compile(rf"#\d+ .*\((?:package:\w+/|file://){place('dart')}"),
    )
