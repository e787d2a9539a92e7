"""Go."""

import re

from .language import Language, place


class Go(Language):
    suffixes = (".go",)
    manifests = r"go\.mod"
    lock_files = r"go\.sum"
    compiled = r"\.go$"
    libraries = r"(?:^|/)pkg/mod/|/go[\d./-]*(?:x64/)?/src/(?:runtime|testing|reflect|net|sync)/"
    frames = (re.compile(rf"(?:Error Trace:\s+)?{place('go')}(?::| \+0x|$)"),)
    announcement = r"(?:[\w.-]+/)*[\w-]+\.([\w.()*]+)\([^()]*\)$"
    message_prefix = r"^\w+\.go:\d+:\s+"
    slips = "panic"
    unparsable = r"\[build failed\]"
    comparisons = (r"\bgot:? (?P<actual>.{1,300}?),? want(?:ed)?:? (?P<expected>.+)",)
