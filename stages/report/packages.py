"""Puts the packages that break a test or a check into words."""

from collections.abc import Iterator, Sequence

from ...schemas.proof import Findings, Package

_MOST_NAMED = 3


def next_step(findings: Findings | None, *, is_mine: bool) -> str:
    """Names the packages, and the two ways out."""
    if not (findings and (packages := findings.proof.packages)):
        return ""
    if findings.proof.main and findings.proof.main.is_mended:  # A rebase is the better way out.
        return ""
    verb = "breaks" if len(packages) == 1 else "break"
    other_way = "adapt the code" if is_mine else "adapt the code in a separate change"
    return (
        f"{_listed([*map(_what_breaks, packages)])} {verb} it: {way_back(packages)}, or {other_way}"
    )


def way_back(packages: Sequence[Package]) -> str:
    pins = [f"`{each.pin}`" for each in packages if each.pin]
    added = [each.name for each in packages if not each.pin]
    steps = {"pin": pins, "remove": added}
    return " and ".join(f"{verb} {_listed(items)}" for verb, items in steps.items() if items)


def proved(
    findings: Findings, subject: str = "It passes", what: str = "this test"
) -> Iterator[str]:
    proof = findings.proof
    if proof.packages:
        how = _listed([*map(_what_passes, proof.packages)])
        yield f"{subject} {how}, and nothing else changed."
    for each in proof.packages[:_MOST_NAMED]:
        if each.first_bad and each.first_bad != each.fails:
            yield f"The first release of {each.name} that fails is {each.first_bad}."
    if others := findings.harmless_bumps:
        which = "other packages" if others > 1 else "other package"
        yield f"The {which} that this change moves {'are' if others > 1 else 'is'} fine for {what}."
    if proof.unfetched:
        yield f"Earlier versions of its packages were not all tried: {proof.unfetched}."


def _what_breaks(package: Package) -> str:
    return f"{package.name} {package.fails}" if package.fails else f"the lack of {package.name}"


def _what_passes(package: Package) -> str:
    if not package.passes:
        return f"without {package.name}"
    instead = f" in place of {package.fails}" if package.fails else " installed"
    return f"with {package.name} {package.passes}{instead}"


def _listed(items: Sequence[str]) -> str:
    if len(items) > _MOST_NAMED + 1:
        items = [*items[:_MOST_NAMED], f"{len(items) - _MOST_NAMED:,} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
