"""Writes a pin into a `package.json`, and changes nothing else in it."""

import re

_NEEDS = re.compile(r'"(?:d|devD|optionalD)ependencies"\s*:\s*\{[^{}]*\}')


def pinned(text: str, name: str, version: str) -> str:
    """A package that it does not ask for needs an override, which each installer spells anew."""
    released = re.compile(rf'("{re.escape(name)}"\s*:\s*")[\w.*^~<>=|+ -]*"')
    return _NEEDS.sub(lambda needs: released.sub(rf'\g<1>{version}"', needs[0]), text)
