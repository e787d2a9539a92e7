#!/bin/sh
# Runs whyred. With reports, only an unreadable report (2) or the user's own gate fails the step.
set +e -u

if [ -n "$WHYRED_STEP_TEST_COMMAND" ]; then
  # The tests' status is the step's, and they run even where whyred could not be installed.
  set -- bash --noprofile --norc -eo pipefail -c "$WHYRED_STEP_TEST_COMMAND"
  command -v bash >/dev/null || set -- sh -e -c "$WHYRED_STEP_TEST_COMMAND"
  if [ -n "$WHYRED_STEP_BIN" ]; then
    set -- "$WHYRED_STEP_BIN/python" -I -X utf8 -m whyred.cli test \
      --history "$WHYRED_STEP_WORK/history.json" --out "$WHYRED_STEP_WORK/out" -- "$@"
  else
    unset WHYRED_ANTHROPIC_API_KEY WHYRED_OPENAI_API_KEY WHYRED_OPENROUTER_API_KEY \
      WHYRED_ANTHROPIC_BASE_URL WHYRED_OPENAI_BASE_URL WHYRED_OPENROUTER_BASE_URL \
      WHYRED_GITHUB_TOKEN WHYRED_GITLAB_TOKEN
  fi
  unset WHYRED_STEP_BIN WHYRED_STEP_WORK WHYRED_STEP_TEST_COMMAND WHYRED_STEP_REPORT_LINES \
    WHYRED_STEP_SHARDS WHYRED_STEP_DEFAULT_BRANCH WHYRED_STEP_FORGE_TOKEN
  exec "$@"
fi

unset PYTHONPATH PYTHONHOME
export GITHUB_TOKEN="$WHYRED_STEP_FORGE_TOKEN"

python() { "$WHYRED_STEP_BIN/python" -I -X utf8 "$@"; }

triage() {
  set -- -- "$@"
  for attempt in "$WHYRED_STEP_WORK"/attempts/*/; do
    [ ! -d "$attempt" ] || set -- --rerun "$attempt" "$@"
  done
  python -m whyred.cli run --history "$WHYRED_STEP_WORK/history.json" --out "$WHYRED_STEP_WORK/out" "$@"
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
if [ "$status" -le 2 ] && [ "${GITHUB_REF:-}" != "refs/heads/${WHYRED_STEP_DEFAULT_BRANCH:-}" ]; then
  python "$GITHUB_ACTION_PATH/action/keep_reports.py" "$WHYRED_STEP_WORK/attempts/$GITHUB_RUN_ATTEMPT" "$@" &&
    echo 'reports-kept=true' >>"$GITHUB_OUTPUT"
fi

if [ "$status" -eq 2 ] || { [ "$status" -ne 0 ] && [ -n "${WHYRED_FAIL_ON:-}" ]; }; then
  exit "$status"
fi
[ "$status" -eq 0 ] || echo "::warning title=whyred::whyred stopped with status $status. That is no fault of this build."
