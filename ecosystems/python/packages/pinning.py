"""Writes a pin into a manifest or a requirements file, and changes nothing else in it."""

import re
from collections.abc import Iterator

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from . import manifests
from .environment import key_of

_CLAUSE = r"[ \t]*(?:[<>]=?|[=!~]=)[ \t]*[\w.*+!]+"
_RANGE = rf"(?:{_CLAUSE}(?:[ \t]*,{_CLAUSE})*)?"
_BEFORE, _EXTRAS = r"(?:^[ \t]*|[\"'])", r"(?:\[[^\]]*\])?(?: ?\()?"
_AFTER = r"(?=\)?[ \t]*(?:[;\"'#\r]|$))"
_DEPENDENCIES = re.compile(r"(?m)^dependencies *= *\[(\r?\n[ \t]+)?")


def pinned(path: str, text: str, pin: str, version: str, *, is_home: bool) -> str:
    """`version` is what the pin installs. Only its home gets it, unless another file bars that.

    A file with hashes stays as it is, since only its own tool can write them.
    """
    wanted, edited = Requirement(pin), text
    asked = _asked(path, text, wanted.name)
    if "--hash" in text or _read(path, text).is_lock:
        return text
    if not is_home and all(each.specifier.contains(version, prereleases=True) for each in asked):
        return text
    for start, end, new in sorted(_replacements(text, wanted, version), reverse=True):
        # The same word may also stand in a comment, or in a setting that is no requirement.
        if _asked(path, text[:start] + new + text[end:], wanted.name) != asked:
            edited = edited[:start] + new + edited[end:]
    if asked:
        return edited
    added = _with_one_more(path, text, pin)
    return added if _asked(path, added, wanted.name) else text


def _replacements(text: str, pin: Requirement, version: str) -> Iterator[tuple[int, int, str]]:
    """Yields the place of each range of the package, with the range that takes its place."""
    name = "[-_.]+".join(map(re.escape, re.split(r"[-_.]+", pin.name)))
    is_exact = any(each.operator == "==" for each in pin.specifier)
    for found in re.finditer(f"(?im){_BEFORE}{name}{_EXTRAS}({_RANGE}){_AFTER}", text):
        floors = (e for e in SpecifierSet(found[1]) if e.operator in (">", ">=", "!="))
        kept = sorted(str(e) for e in floors if not is_exact and e.contains(version))
        yield *found.span(1), ",".join([*kept, str(pin.specifier)])
    of_poetry = rf"(?im)^{name} *= *(?:\{{.*\bversion *= *)?\"([^\"]*)\""
    yield from ((*found.span(1), str(pin.specifier)) for found in re.finditer(of_poetry, text))


def _with_one_more(path: str, text: str, pin: str) -> str:
    if path.endswith(".toml"):
        return _DEPENDENCIES.sub(lambda at: f'{at[0]}"{pin}",{at[1] or " "}', text, count=1)
    end = "\r\n" if "\r\n" in text else "\n"
    return f"{text}{'' if text.endswith(end) or not text else end}{pin}{end}"


def _asked(path: str, text: str, name: str) -> list[Requirement]:
    groups = _read(path, text).groups.values()
    return [each for group in groups for each in group if key_of(each.name) == key_of(name)]


def _read(path: str, text: str) -> manifests.Manifest:
    return manifests.read(path, text.removeprefix("\ufeff").replace("\r\n", "\n"), lambda _: True)
