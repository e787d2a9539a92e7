from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from . import parser, qc
from .config import settings


@dataclass
class Outcome:
    stored: int = 0
    rejected: int = 0
    failed: dict = field(default_factory=dict)


def read(path, cache):
    return cache.load(path) if cache else parser.parse(path.read_text())


def ingest(paths, store, cache=None):
    outcome = Outcome()
    with ThreadPoolExecutor(settings().workers) as pool:
        jobs = {pool.submit(read, path, cache): path for path in paths}
        for job in jobs:
            try:
                readings = job.result()
            except (OSError, parser.BadFile) as exc:
                outcome.failed[jobs[job].name] = str(exc)
                continue
            good = [r for r in readings if not qc.problems(r)]
            store.add(good)
            outcome.stored += len(good)
            outcome.rejected += len(readings) - len(good)
    return outcome
