"""The files that whyred never reads or sends, told from their paths."""

import re

_SENSITIVE = re.compile(
    r"(?:^|/)(?:\.(?:git|ssh|aws|gnupg|kube|docker|azure|gcloud|auth|config/(?:gh|gcloud))/"
    r"|\.?secrets?/(?!.*\.(?:py|[jt]sx?|go|java)$)"
    r"|(?:\.env(?:rc|[._-][^/]*)?|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)"
    r"|\.(?:dev\.vars(?:\.[^/]*)?|(?:[\w.-]*[._-])?token|(?:ba|z)sh_history|my(?:login)?\.cnf)"
    r"|\.(?:boto|s3cfg|dockercfg|terraformrc|sentryclirc|pg_service\.conf|vault[._-]?pass[^/]*)"
    r"|_netrc|(?:gha-creds-[^/]*|storage[._-]?state[^/]*)\.json|local\.settings\.json"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|kubeconfig|\.?(?:credentials|secrets?)"
    r"|[^/]*(?:credential|secret|service[_-]?account)[^/]*"
    r"\.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|properties))$)"
    r"|\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|gpg|tfvars|tfstate)"
    r"(?:\.(?:json|backup|bak|old|orig))?$",
    re.IGNORECASE,
)


def is_sensitive(path: str) -> bool:
    return bool(_SENSITIVE.search(path))
