#!/bin/sh
# Fills the environment that prepare.sh made, unless the cache did. If that fails, `bin` stays unset,
# and the job goes on unless it asked for a gate.
set -u
unset PYTHONPATH PYTHONHOME
project=$(cd "$(dirname "$0")/.." && pwd)

give_up() {
  echo "::warning title=whyred::whyred did not run: $1"
  [ -z "${FAIL_ON:-}" ] || { echo "::error title=whyred::The gate could not be decided, so it fails."; exit 1; }
  exit 0
}

# This also compiles the modules that every run needs, and no others.
loads() { "$BIN/python" -I -c 'import whyred.cli.main, whyred.cli.test'; }

install_whyred() {
  # The Python's own pip is quicker than making one, but it may be absent or too old.
  if ! "$PYTHON" -I -m pip --python "$VENV" --version >/dev/null 2>&1; then
    PYTHON="$BIN/python"
    "$PYTHON" -I -m ensurepip >/dev/null || return
  fi
  "$PYTHON" -I -m pip --python "$VENV" install --quiet --disable-pip-version-check \
    --no-compile --ignore-installed --constraint "$project/constraints.txt" "$project"
}

if [ ! -e "$VENV/installed" ]; then
  [ -n "$PYTHON" ] || give_up "it needs Python 3.11 or later, with venv and pip. Add actions/setup-python before it."
  if ! loads 2>/dev/null; then
    { install_whyred && loads; } || give_up "it could not be installed."
    echo fresh=true >>"$GITHUB_OUTPUT"
  fi
  touch "$VENV/installed"
fi

# Of one length for every name, so that no name's cache key is a prefix of another's.
id=$("$BIN/python" -I -c 'import hashlib, os; print(hashlib.sha256(os.fsencode(os.environ.get("NAME", ""))).hexdigest()[:10], end="")')
printf 'bin=%s\nid=%s\nwork=%s\n' "$BIN" "$id" "$RUNNER_TEMP/whyred-$id" >>"$GITHUB_OUTPUT"
