"""Ruby, PHP, Rust, C#, Swift and C, of which whyred knows only the paths."""

import re

from .language import Language, place


class Others(Language):
    test_files = r"(?:Tests?|IT|Spec)\.(?:cs|php|swift)$"
    manifests = r"Gemfile|Cargo\.toml"
    compiled = r"\.(?:rs|cs|swift|[ch](?:pp)?|cc|proto|wasm)$"
    libraries = r"(?:^|/)(?:gems|\.cargo|rustc)/"
    frames = (re.compile(r"(?:.{0,200} at |at |# )?" + place("(?:rb|php|rs|cs|swift|cc|cpp|c)")),)
