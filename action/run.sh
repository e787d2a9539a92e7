#!/usr/bin/env bash
# Runs whyred. With reports, only an unreadable report (2) or the user's own gate fails the step.
set -u

if [ -n "$TEST_COMMAND" ]; then
  # The tests' status is the step's, and they run even where whyred could not be installed.
  tests=(bash --noprofile --norc -eo pipefail -c "$TEST_COMMAND")
  [ -n "$BIN" ] || exec "${tests[@]}"
  exec "$BIN/python" -I -m whyred.cli test --history "$WORK/history.json" --out "$WORK/out" -- "${tests[@]}"
fi

unset PYTHONPATH PYTHONHOME
export GITHUB_TOKEN=$FORGE_TOKEN

reports=()
while read -r line; do
  line=${line%$'\r'}
  [ -z "$line" ] || reports+=("$line")
done <<<"$REPORT_LINES"

options=(--history "$WORK/history.json" --out "$WORK/out")
for attempt in "$WORK"/attempts/*/; do
  [ ! -d "$attempt" ] || options+=(--rerun "$attempt")
done

"$BIN/whyred" run "${options[@]}" -- ${reports[@]+"${reports[@]}"}
status=$?

# On the default branch the history already holds this attempt. Raw reports stay out of that
# branch's cache, which every fork can read.
if [ "$status" -le 1 ] && [ "${GITHUB_REF:-}" != "refs/heads/${DEFAULT_BRANCH:-}" ]; then
  "$BIN/python" -I "$GITHUB_ACTION_PATH/action/keep_reports.py" "$WORK/attempts/$GITHUB_RUN_ATTEMPT" "${reports[@]}" &&
    echo 'reports-kept=true' >>"$GITHUB_OUTPUT"
fi

if [ "$status" -eq 2 ] || { [ "$status" -ne 0 ] && [ -n "${WHYRED_FAIL_ON:-}" ]; }; then
  exit "$status"
fi
[ "$status" -eq 0 ] || echo "::warning title=whyred::whyred stopped with status $status. That is no fault of this build."
