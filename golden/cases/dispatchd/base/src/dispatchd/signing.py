import hashlib
import hmac
import json


def encode(event):
    return json.dumps(event, separators=(",", ":"), sort_keys=True).encode()


def sign(key, body):
    if len(key) < 8:
        raise ValueError("signing key is too short")
    return "v1=" + hmac.new(key, body, hashlib.sha256).hexdigest()


def verify(key, body, signature):
    return hmac.compare_digest(sign(key, body), signature)
