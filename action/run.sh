#!/bin/sh
# Runs whyred. With reports, only an unreadable report (2) or the user's own gate fails the step.
set +e -u

if [ -n "$TEST_COMMAND" ]; then
  # The tests' status is the step's, and they run even where whyred could not be installed.
  set -- bash --noprofile --norc -eo pipefail -c "$TEST_COMMAND"
  command -v bash >/dev/null || set -- sh -e -c "$TEST_COMMAND"
  if [ -z "$BIN" ]; then
    unset WHYRED_ANTHROPIC_API_KEY WHYRED_OPENAI_API_KEY WHYRED_OPENROUTER_API_KEY \
      WHYRED_ANTHROPIC_BASE_URL WHYRED_OPENAI_BASE_URL WHYRED_OPENROUTER_BASE_URL \
      WHYRED_GITHUB_TOKEN WHYRED_GITLAB_TOKEN
    exec "$@"
  fi
  exec "$BIN/python" -I -X utf8 -m whyred.cli test --history "$WORK/history.json" --out "$WORK/out" -- "$@"
fi

unset PYTHONPATH PYTHONHOME
export GITHUB_TOKEN="$FORGE_TOKEN"

python() { "$BIN/python" -I -X utf8 "$@"; }

triage() {
  set -- -- "$@"
  for attempt in "$WORK"/attempts/*/; do
    [ ! -d "$attempt" ] || set -- --rerun "$attempt" "$@"
  done
  python -m whyred.cli run --history "$WORK/history.json" --out "$WORK/out" "$@"
}

lines=$(python "$GITHUB_ACTION_PATH/action/list_reports.py") || exit 2
set --
while IFS= read -r line; do
  [ -z "$line" ] || set -- "$@" "$line"
done <<END
$lines
END

triage "$@"
status=$?

# On the default branch the history already holds this attempt. Raw reports stay out of that
# branch's cache, which every fork can read.
if [ "$status" -le 2 ] && [ "${GITHUB_REF:-}" != "refs/heads/${DEFAULT_BRANCH:-}" ]; then
  python "$GITHUB_ACTION_PATH/action/keep_reports.py" "$WORK/attempts/$GITHUB_RUN_ATTEMPT" "$@" &&
    echo 'reports-kept=true' >>"$GITHUB_OUTPUT"
fi

if [ "$status" -eq 2 ] || { [ "$status" -ne 0 ] && [ -n "${WHYRED_FAIL_ON:-}" ]; }; then
  exit "$status"
fi
[ "$status" -eq 0 ] || echo "::warning title=whyred::whyred stopped with status $status. That is no fault of this build."
