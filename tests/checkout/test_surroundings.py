"""Finding a line again after an edit."""

import pytest

from whyred.checkout.surroundings import find, surroundings_of

TAKE = """\
def take(self):
    if self.items:
        item = self.items[0]
        self.count += 1
        del self.items[0]
        return item
"""
PUT = """\
def put(self, item):
    if item:
        self.count += 1
        self.items.append(item)
"""
OLD = f"{PUT}\n{TAKE}"
LOCKED = TAKE.replace("\n    ", "\n        ").replace(":\n", ":\n    with self.lock:\n", 1)


@pytest.mark.parametrize(
    ("new", "line"),
    [
        (OLD, 9),
        (OLD.replace("\n", "\r\n"), 9),
        (f"import os\n\n\n{OLD}", 12),
        (f"{TAKE}\n{PUT}", 4),
        (f"{PUT}\n{LOCKED}", 10),
        (f"{PUT}\n{TAKE.replace('self.count += 1', 'self.bump()')}", 9),
    ],
)
def test_a_line_is_told_from_its_twin_after_an_edit(new, line):
    assert find(surroundings_of(OLD, 9), new).line == line


def test_a_line_is_not_found_in_other_code():
    assert find(surroundings_of(OLD, 9), "import os\nprint(os.name)\n") is None
