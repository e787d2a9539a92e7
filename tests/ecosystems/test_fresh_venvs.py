"""Which files of an environment that the first run made may hold the change."""

import base64
import hashlib
from types import SimpleNamespace

import pytest

from whyred.checkout.files import Checkout
from whyred.ecosystems.fresh_venvs import FreshVenvs
from whyred.sandbox.limits import Access, Action
from whyred.sandbox.outside import OutsideWorld

SITE = ".venv/lib/python3.11/site-packages"
DIGEST = base64.urlsafe_b64encode(hashlib.sha256(b"x").digest()).decode().rstrip("=")


def record(*names):
    return "".join(f"{name},sha256={DIGEST},1\n" for name in names)


@pytest.mark.parametrize(
    ("path", "may_hold_the_change"),
    [
        (".venv/pyvenv.cfg", False),
        (f"{SITE}/tox/run.py", False),
        (f"{SITE}/shop.pth", False),
        (".tox/py/.pytest_cache/v/cache/lastfailed", False),
        (".tox/py/.pytest_cache/v/shop/prices", True),
        (f"{SITE}/tox/patched.py", True),
        (f"{SITE}/shop/cart.py", True),
        (f"{SITE}/unrecorded.py", True),
        (".venv/bin/till", True),
    ],
)
def test_only_what_no_release_vouches_for_is_an_input(project, path, may_hold_the_change):
    project.write(
        {
            path: "x",
            ".venv/pyvenv.cfg": "home = /usr/bin",
            f"{SITE}/tox/patched.py": "y",
            f"{SITE}/tox-4.dist-info/RECORD": record("tox/run.py", "tox/patched.py"),
            f"{SITE}/shop-1.dist-info/RECORD": record(
                "shop.pth", "shop/cart.py", "../../../bin/till"
            ),
            f"{SITE}/shop-1.dist-info/direct_url.json": '{"url": "file:///ci"}',
        }
    )
    home = SimpleNamespace(real=project.root / "home", entry_of=lambda _: None)
    is_own = FreshVenvs(Checkout(project.root)).is_installers_own
    world = OutsideWorld(home, [], [], since=0, is_installers_own=is_own)
    access = Access(Action.READ, str(project.root / path), False)
    assert bool(world.sort([access]).inputs) == may_hold_the_change
