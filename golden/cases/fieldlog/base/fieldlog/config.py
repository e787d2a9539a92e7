import os
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Settings:
    workers: int
    hook_timeout: float


@lru_cache(maxsize=1)
def settings():
    return Settings(
        workers=int(os.environ.get("FIELDLOG_WORKERS", "4")),
        hook_timeout=float(os.environ.get("FIELDLOG_HOOK_TIMEOUT", "30")),
    )
