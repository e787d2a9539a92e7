#!/bin/sh
# Makes an empty environment with the first Python that will do, and names the cache that fills it.
set -u
unset PYTHONPATH PYTHONHOME
venv="$RUNNER_TEMP/whyred-venv"
bin="$venv/bin"
[ "${RUNNER_OS:-}" != Windows ] || bin="$venv/Scripts"

output() { printf '%s\n' "$@" >>"$GITHUB_OUTPUT"; }

will_do() {
  "$1" -I -c 'import ssl, sys; sys.exit(sys.version_info < (3, 11))' &&
    "$1" -I -m venv --clear --without-pip "$venv" &&
    { "$1" -I -c 'import ensurepip' || "$1" -I -m pip --python "$venv" --version; }
}

output "venv=$venv" "bin=$bin"
if command -v bash >/dev/null; then output shell=bash; else output shell=sh; fi

# actions/upload-artifact refuses every other host.
case ${GITHUB_SERVER_URL:-} in
  *://github.com | *.ghe.com | *.localhost) output uploads=true ;;
  *) echo "::notice title=whyred::No artifact is uploaded on GitHub Enterprise Server, so the history rests on the cache alone. The action's outputs name the files, for an upload step of your own." ;;
esac

[ ! -e "$venv/installed" ] || exit 0

tools=$(printf %s "${RUNNER_TOOL_CACHE:-}" | tr '\134' /)/Python
for python in python3 python python3.14 python3.13 python3.12 python3.11 \
  "$tools"/3.*/*/bin/python "$tools"/3.*/*/python.exe; do
  if will_do "$python" >/dev/null 2>&1; then
    output "python=$python"
    "$bin/python" -I -X utf8 "$(dirname "$0")/install_cache.py" >>"$GITHUB_OUTPUT"
    break
  fi
done
exit 0
