"""Reads how many seconds an HTTP server asks its client to wait."""

import math
from collections.abc import Mapping
from time import time


def retry_after(headers: Mapping[str, str]) -> float:
    from email.utils import parsedate_to_datetime  # 10 ms, which a keyless run need not pay

    value = headers.get("retry-after", "0")
    try:
        seconds = (
            parsedate_to_datetime(value).timestamp() - time() if "," in value else float(value)
        )
    except ValueError:
        return 0.0
    return max(seconds, 0.0) if math.isfinite(seconds) else 0.0
