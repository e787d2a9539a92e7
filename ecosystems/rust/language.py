"""Rust."""

import re
from typing import ClassVar

from ...checkout.paths import PathMap
from ..language import Language

_PLACE = r"(?P<path>(?:[A-Za-z]:)?[^:\"'<>()]+\.rs):(?P<line>\d{1,9})"
# Before 1.73 the message stood in quotes, ahead of the place.
_PANIC = re.compile(
    r"^thread '.*?' (?:\(\d+\) )?panicked at (?:'(?P<quoted>(?s:.*?))', .*\.rs:\d+:\d+$"
    r"|.*\n(?P<below>(?:(?! *(?:note: |stack backtrace:|thread ')).*\n?)*))",
    re.MULTILINE,
)
_SLIP = re.compile(
    r"called `\w+::unwrap\(\)`|index out of bounds|attempt to |(?:byte|range \w+) index "
    r"|(?:RefCell )?already (?:mutably )?borrowed|internal error: entered unreachable"
)


class Rust(Language):
    suffixes = (".rs",)
    confusable_methods = (("find", "rfind"), ("split", "rsplit"))

    test_files = r"(?:^|[/_])tests\.rs$"
    declares_version: ClassVar = {"Cargo.toml": r"^(?:rust-version|edition) *=.+"}
    manifests = r"Cargo\.toml"
    setup_files = r"rust-toolchain(?:\.toml)?|\.cargo/config(?:\.toml)?"
    libraries = r"(?:^|/)library/(?:core|std|alloc|test)/src/|/cargo/(?:registry|git)/"
    compiled = r"\.rs$"

    frames = (re.compile(rf"(?:.*', |(?:.* )?at |--> ){_PLACE}:\d+:?$"),)

    values = r"^ *(?:left|right): .*"
    slips = "panic"
    unparsable = r"error: could not compile `"
    comparisons = (r"\bleft: (?P<actual>.{1,600}?)(?:, |,?\n )right: (?P<expected>.+)",)

    def embeds(self, path: str, paths: PathMap) -> bool:
        """Any file, since a crate's docs, whose examples are tests, often include its README."""
        return True


def panic_message(text: str) -> str:
    """What the first panic in a text says. One that no program means is marked as a panic."""
    found = _PANIC.search(text)
    said = (found["quoted"] or found["below"] or "").strip() if found else ""
    return f"panic: {said}" if _SLIP.match(said) else said
