"""Finds today's error among those that earlier releases read or signed in another way."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from msgspec.structs import replace

from ..ecosystems import stacks
from ..ecosystems.go.errors import CRASH
from ..ecosystems.javascript.language import QUOTED_SOURCE
from ..ecosystems.reading.printed import TELLING_WORDS
from ..schemas.analysis import ErrorKeys, Frame
from ..schemas.history import PastError
from ..schemas.run import TestResult
from .likeness import same_errors, words_of
from .migration import LOST_LETTER, ascii_outline
from .signature import digest, keys_of, site_of

_LEADING_PLACE = re.compile(r"\A\s*\S+:\d+: ")
# A converter writes these labels in place of a message. Today's readers drop them.
_LABELS_OF_A_PACKAGE = ("Build error", "Runtime error")
_LABELS_OF_A_TEST = ("Failed", "No test result found")
_MOST_LINES_IN_A_SAMPLE = 12


def same_in_earlier_releases(
    test: TestResult, today: ErrorKeys, stored: Sequence[PastError]
) -> list[PastError]:
    """Find today's error among the stored ones whose signature an earlier release made its way."""
    ending = f"+{digest(today.signature)}"  # Release ffbf7fc wrote some signatures so.
    from_xml = _signatures_in_xml(test) if stored and test.runner == "unittest" else ()
    as_cut = _signatures_as_cut_before(test) if stored else ()
    found = [
        each
        for each in stored
        if each.signature.endswith(ending)
        or each.signature in (*from_xml, *as_cut)
        or _was_decoded(today, each)
    ]
    precise = [each for each in stored if not each.is_rough]
    # A rough sample may fit any error of its test, so precise records of other errors overrule it.
    is_overruled = precise and not (found or same_errors(today, precise, moved=False))
    return found + [
        each
        for each in stored
        if each.is_rough
        and (not is_overruled or words_of(each.sample) == words_of(today.sample))
        and _is_rough_reading_of(test, each)
    ]


def _signatures_in_xml(test: TestResult) -> list[str]:
    """Return the signatures that an error of unittest has in unittest-xml-reporting's XML.

    There a failed import has its whole stack as its message. Before Python 3.13, every message
    loses its line breaks.
    """
    error = test.error
    message = error.message if test.names else error.stack
    errors = (replace(error, message=e) for e in (message, re.sub(r"[\t\n]", " ", message)))
    return [keys_of(replace(test, errors=(each,))).signature for each in errors]


def _signatures_as_cut_before(test: TestResult) -> list[str]:
    """Return the signatures of an error whose message began elsewhere in release ffbf7fc.

    It began a printed line at its telling words, and kept the source that Node quotes.
    """
    error, messages = test.error, list[str]()
    if words := TELLING_WORDS.search(error.message.partition("\n")[0]):
        messages.append(error.message[words.start() :])
    if source := QUOTED_SOURCE.match(error.stack):
        messages.append(source[0] + error.message)
    errors = (replace(error, message=each) for each in messages)
    return [keys_of(replace(test, errors=(each,))).signature for each in errors]


def _was_decoded(today: ErrorKeys, stored: PastError) -> bool:
    """Say whether the stored error is today's, as it was read in a Windows code page."""
    return (
        LOST_LETTER in today.sample
        and LOST_LETTER not in stored.sample
        and stored.site == today.site
        and words_of(ascii_outline(stored.sample)) == words_of(ascii_outline(today.sample))
    )


def _is_rough_reading_of(test: TestResult, stored: PastError) -> bool:
    """Say whether today's failure has the stored sample in its text, and is at the stored site.

    Release 57c193a took a failure's first lines for its error, be they a log line or the test's
    name.
    """
    error = test.error
    if stored.sample in _LABELS_OF_A_PACKAGE:
        return True
    if stored.sample in _LABELS_OF_A_TEST:
        return not stacks.parse(error.stack)
    # A runner's own words, such as an exit status, follow an error that was found in the output.
    texts = (error.message, error.stack, test.output, error.message.rpartition("\n")[2])
    headlines = {
        headline
        for text in texts
        if _opens_with(text, stored.sample)
        for headline in (stored.sample, text.partition("\n")[0])
    }
    return any(
        site_of(headline, frames, error.stack) == stored.site
        for headline in headlines
        for frames in _rough_frames(test)
    )


def _rough_frames(test: TestResult) -> Iterator[Sequence[Frame]]:
    """Yield what release 57c193a may have taken for the project's frames.

    It knew the frames of fewer languages, and of some it knew no functions or libraries.
    """
    yield ()
    if crash := CRASH.search(test.output):  # It gave a subtest's crash to the parent.
        yield stacks.parse(test.output[: crash.start()])
    for frames in map(stacks.parse, (test.error.stack, test.output)):
        own = [frame for frame in frames if not frame.library]
        yield own
        for each in (own, frames):
            nameless = [replace(frame, function="") for frame in each]
            yield nameless
            yield [frame for frame, _ in groupby(nameless)]  # A heading may repeat the first.


def _opens_with(text: str, sample: str) -> bool:
    """Say whether a text's first whole lines say what the sample says."""
    lines = _LEADING_PLACE.sub("", text).strip().split("\n")[:_MOST_LINES_IN_A_SAMPLE]
    wanted = words_of(sample)
    if not wanted:
        return bool(sample) and lines[0].strip() == sample
    openings = map(words_of, accumulate(lines, "{} {}".format))
    if sample.endswith("…") and len(wanted) > 1:  # It was cut, perhaps within its last word.
        return any(each[: len(wanted) - 1] == wanted[:-1] for each in openings)
    return wanted in openings
