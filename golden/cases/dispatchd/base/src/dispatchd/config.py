import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    signing_key: bytes
    health_port: int = 0

    @classmethod
    def from_env(cls):
        return cls(
            signing_key=os.environ.get("DISPATCHD_SIGNING_KEY", "").encode(),
            health_port=int(os.environ.get("DISPATCHD_HEALTH_PORT", "0")),
        )
