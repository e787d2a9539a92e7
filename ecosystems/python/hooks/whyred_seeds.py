"""Seeds the sources of random values before each test, and looks for a seed that makes it fail."""

from __future__ import annotations

import os
import random
import sys
import time
from operator import attrgetter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from whyred_record import Record

_MOST_SEEDS = 3000
_SEED = random.Random.seed
# Libraries keep generators of their own, under these modules and names.
_GENERATORS = {
    "random": "_inst",
    "numpy.random": "mtrand._rand",
    "faker.generator": "random",
    "factory.random": "randgen",
}


class Seeds:
    def __init__(self, disturbance: dict[str, Any], record: Record) -> None:
        self._record, self._clock = record, time.perf_counter
        self._seed: int | None = disturbance.get("seed")
        self._seconds: float = disturbance.get("seeks_seed", 0)
        self._entropy = random.Random(self._seed)  # It stands in for the system's.
        self._states: list[str] = []
        self._own: dict[int, Any] = {}  # the unseeded generators that the project made on import
        self._has_begun = False
        self.is_on_trial = False  # This process is a fork that only tries one seed.
        if self._seed is not None or record.is_wanted:
            self._replace_entropy()
            self._sow()

    def begin(self) -> None:
        self._has_begun = True
        if self._seconds and self._seed is not None:
            self._seek(self._seed)
        self._sow()
        self._states = self._look()

    def end(self, has_failed: bool) -> None:
        if self.is_on_trial:
            os._exit(int(has_failed))
        if self._look()[: len(self._states)] != self._states:
            self._record.uses.add("random")

    def _seek(self, first: int) -> None:
        """Fork for each seed, and return in each fork. Once one fails, return here too."""
        deadline = self._clock() + self._seconds
        in_a_test = os.environ.pop("WHYRED_HOOK_IN_A_TEST")
        for self._seed in range(first, first + _MOST_SEEDS):
            child = os.fork()
            self.is_on_trial = not child
            if self.is_on_trial or os.waitpid(child, 0)[1] or self._clock() > deadline:
                break
        os.environ["WHYRED_HOOK_IN_A_TEST"] = in_a_test
        self._record.seed = self._seed

    def _sow(self) -> None:
        if self._seed is not None:
            self._entropy.seed(f"entropy {self._seed}")
            for generator in _generators():
                generator.seed(self._seed)
            for number, generator in enumerate(self._own.values()):
                _SEED(generator, f"generator {number} of {self._seed}")

    def _look(self) -> list[str]:
        if not self._record.is_wanted:
            return []
        readers = (getattr(each, "getstate", None) or each.get_state for each in _generators())
        own = (repr(random.Random.getstate(each)) for each in self._own.values())
        return [*own, *(repr(read()) for read in readers)]

    def _replace_entropy(self) -> None:
        """This reaches `uuid4`, `secrets` and unseeded generators, where the project calls them."""
        urandom = os.urandom

        def is_ours() -> bool:
            is_asked = self._record.is_asked_by_the_project()
            if is_asked:
                self._record.uses.add("random")
            return is_asked and self._seed is not None

        def seeded_bytes(size: int) -> bytes:
            if not is_ours():
                return urandom(size)
            return bytes(self._entropy.getrandbits(8) for _ in range(size))

        def seed_unless_given(generator: Any, a: Any = None, version: int = 2) -> None:
            self._own.pop(id(generator), None)
            if a is None and not self._has_begun and self._record.is_asked_by_the_project():
                self._own[id(generator)] = generator
            is_open = a is None and is_ours()
            _SEED(generator, self._entropy.getrandbits(64) if is_open else a, version)

        os.__dict__["urandom"] = random.__dict__["_urandom"] = seeded_bytes
        random.Random.seed = seed_unless_given  # pyright: ignore[reportAttributeAccessIssue]


def _generators() -> list[Any]:
    loaded = (name for name in _GENERATORS if name in sys.modules)
    return [attrgetter(_GENERATORS[name])(sys.modules[name]) for name in loaded]
