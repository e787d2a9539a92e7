#!/usr/bin/env bash
# Installs whyred in an environment of its own. If that fails, `bin` stays unset,
# and the job goes on unless it asked for a gate.
set -u
unset PYTHONPATH PYTHONHOME
venv="$RUNNER_TEMP/whyred-venv"
project=$(cd "$(dirname "$0")/.." && pwd)

find_python() {
  local candidate
  for candidate in python3 python python3.{14,13,12,11} "${RUNNER_TOOL_CACHE:-}"/Python/3.*/*/bin/python; do
    if "$candidate" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

give_up() {
  echo "::warning title=whyred::whyred did not run: $1"
  [ -z "${FAIL_ON:-}" ] || { echo "::error title=whyred::The gate could not be decided, so it fails."; exit 1; }
  exit 0
}

python=$(find_python) || give_up "it needs Python 3.11 or later. Add actions/setup-python before it."
bin="$venv/bin"
[ "${RUNNER_OS:-}" != Windows ] || bin="$venv/Scripts"

if [ ! -e "$venv/installed" ]; then
  "$python" -I -m venv "$venv" || give_up "its environment could not be made."
  "$bin/python" -I -m pip install --quiet --disable-pip-version-check \
    --constraint "$project/constraints.txt" "$project" || give_up "it could not be installed."
  touch "$venv/installed"
fi

# Of one length for every name, so that no name's cache key is a prefix of another's.
id=$("$python" -I -c 'import hashlib, os; print(hashlib.sha256(os.fsencode(os.environ.get("NAME", ""))).hexdigest()[:10])')
printf 'bin=%s\nid=%s\nwork=%s\n' "$bin" "$id" "$RUNNER_TEMP/whyred-$id" >>"$GITHUB_OUTPUT"
