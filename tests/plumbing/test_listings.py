"""Source code that is cut keeps the count of its lines."""

import random
import re

from whyred.plumbing.listings import numbered, shortened
from whyred.plumbing.sanitise import cap

SOURCE = "\n".join(f"step({n})" for n in range(10, 310))


def test_a_long_function_is_cut_around_the_lines_that_matter():
    shown = list(numbered(shortened(SOURCE, 10, 400, around=[100, 250]), 10))
    assert {"10 step(10)", "99 step(99)", "100 step(100)", "250 step(250)"} <= {*shown}
    assert sum("lines cut" in line for line in shown) == 3


def test_the_markers_count_every_line_however_often_it_was_cut():
    draw = random.Random(1)
    for _ in range(100):
        text = SOURCE
        for _ in range(3):
            text = shortened(text, 10, draw.randrange(4000), draw.sample(range(10, 310), 2))
        number = 10
        for line in numbered(text, 10):
            if cut := re.fullmatch(r"\[… (\d+) lines cut …]", line):
                number += int(cut[1])
            else:
                assert line == f"{number} step({number})"
                number += 1
        assert number == 310


def test_text_that_is_capped_twice_counts_both_cuts():
    for limit in range(50, 1100, 7):
        text = cap(cap("x" * 9000, 1000), limit)
        counts = re.findall(r"([\d,]+) characters", text)
        assert text.count("x") + sum(int(each.replace(",", "")) for each in counts) == 9000
