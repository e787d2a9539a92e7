"""How long experiments may take. Only the time spent in runs counts."""

INTERRUPTED = "whyred was interrupted"

_LEAST_SECONDS, _MOST_SECONDS = 120, 900
_RUNS_FOR_A_PROOF = 20
_MOST_CAUSES = 3
_MOMENT = 0.01  # seconds, in which nothing can run


class TimeBudget:
    """Unless the user set a limit, it grows with the cost of one run, to allow a few proofs."""

    def __init__(self, limit: float | None, causes: int = 1, first_run: float = 0) -> None:
        """`first_run` is how long the user's own run took, which one experiment may take too."""
        self._limit, self._first_run = limit, first_run
        self._runs_wanted = _RUNS_FOR_A_PROOF * min(causes, _MOST_CAUSES)
        self._durations: list[float] = []
        self._was_interrupted = False

    @property
    def seconds(self) -> float:
        if self._limit is not None:
            return self._limit
        wanted = self._runs_wanted * self._durations[0] if self._durations else 2 * self._first_run
        return min(max(wanted, _LEAST_SECONDS), _MOST_SECONDS)

    @property
    def seconds_left(self) -> float:
        return 0 if self._was_interrupted else self.seconds - sum(self._durations)

    @property
    def is_spent(self) -> bool:
        return self.seconds_left < _MOMENT

    @property
    def why_spent(self) -> str:
        if self._was_interrupted:
            return INTERRUPTED
        return f"the {round(self.seconds, 1):g} seconds of `--probe-seconds` ran out"

    def affords(self, runs: float) -> bool:
        """Whether there is time for so many more runs like the latest."""
        latest = self._durations[-3:]
        return self.seconds_left > runs * sum(latest) / max(len(latest), 1)

    def seconds_beyond(self, causes: int) -> float:
        """What is left once so many more causes are proved, or else a small share."""
        causes = min(causes, _MOST_CAUSES)
        kept = causes * _RUNS_FOR_A_PROOF * sum(self._durations[:1])
        return max(self.seconds_left - kept, self.seconds_left / (causes + 1) / 2)

    def allow_another_proof(self) -> None:
        """Makes room for a search of the default branch, unless the user has set a limit."""
        self._runs_wanted += _RUNS_FOR_A_PROOF

    def spend(self, seconds: float, runs: int) -> None:
        if seconds:
            self._durations += [seconds / runs] * runs

    def interrupt(self) -> None:
        self._was_interrupted = True
