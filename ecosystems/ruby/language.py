"""Ruby."""

import re

from ...schemas.bundle import MissingKind
from ..language import Language

_SUFFIXES = (".rb", ".rake", ".erb", ".haml", ".slim", ".jbuilder")
_ENDING = "|".join(map(re.escape, _SUFFIXES))
_PLACE = rf"(?P<path>(?:[A-Za-z]:)?[^:\"'<>()\[\]]+(?:{_ENDING})):(?P<line>\d{{1,9}})"


class Ruby(Language):
    suffixes = _SUFFIXES

    test_files = r"(?:^|/)(?:test_[^/]*|(?:spec|rails)_helper)\.rb$"
    comment = "#"
    manifests = r"Gemfile|gems\.rb|[^/]*\.gemspec"
    lock_files = r"gems\.locked"
    confusable_methods = (("push", "unshift"), ("pop", "shift"), ("strip", "lstrip", "rstrip"))
    setup_files = r"\.ruby-version"
    libraries = r"/lib/ruby/|/rubygems-integration/"

    frames = (
        # Since 3.4 a method has its class before it, and no backtick.
        re.compile(
            rf"(?:# |from )?{_PLACE}:in [`'](?:(?:block|rescue|ensure) (?:\(\d+ levels\) )?in )*"
            r"(?:[\w:]+[#.])?(?P<name>[^']*)'"
        ),
        re.compile(rf".*\[{_PLACE}\]:$"),  # the assertion that failed, in Minitest
    )

    values = r"^ *(?:got|Actual): .*|^[-+][^-+\n].*"
    slips = r"NoMethodError|FrozenError|SystemStackError"
    comparisons = (
        r"\A(?:RSpec::[\w:]+ )?\s*expected: (?P<expected>.{1,600}?)(?:, |\n +)got: (?P<actual>.+)",
        r"\AExpected: (?P<expected>.{1,600}?)(?:, |\n +)Actual: (?P<actual>.+)",
    )
    missing = {
        MissingKind.NAME: [
            r"undefined (?:local variable or )?method [`'](?P<name>\w+)[?!=]?' for (?!nil\b)",
            r"uninitialized constant (?:\w+::)*(?P<name>\w+)",
        ],
        MissingKind.ARGUMENT: [r"(?:unknown|missing) keywords?: :(?P<name>\w+)"],
        MissingKind.KEY: [r"key not found: [:\"](?P<name>\w+)"],
    }
