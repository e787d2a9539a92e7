"""The files that whyred never reads or sends, told from their paths."""

import re

_SENSITIVE = re.compile(
    r"(?:^|/)(?:\.(?:git|ssh|aws|gnupg|kube|docker)/|\.?secrets?/(?!.*\.(?:py|[jt]sx?|go|java)$)"
    r"|(?:\.env(?:rc|[._-][^/]*)?|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|kubeconfig|\.?(?:credentials|secrets?)"
    r"|[^/]*(?:credential|secret|service[_-]?account)[^/]*"
    r"\.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|properties))$)"
    r"|\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfvars|tfstate)"
    r"(?:\.(?:json|backup|bak|old|orig))?$",
    re.IGNORECASE,
)


def is_sensitive(path: str) -> bool:
    return bool(_SENSITIVE.search(path))
