name: whyred relay
description: In a workflow_run workflow, comments on a fork's pull request, and can rerun flaky jobs once.
branding:
  icon: message-square
  color: red

inputs:
  comment:
    description: Keep the comments that the first workflow could not write.
    default: "true"
  rerun:
    description: Rerun the failed jobs once, if that is likely to turn them all green. `own` leaves out the runs of forks, and `true` includes them.
    default: "false"
  token:
    description: "It needs `actions: read` and `pull-requests: write`, and to rerun, `actions: write`."
    default: ${{ github.token }}

# This job can write, so it runs nothing from a cache, which a job that ran tests may have filled.
runs:
  using: composite
  steps:
    - id: prepare
      name: Find Python
      shell: sh
      run: sh "$GITHUB_ACTION_PATH/../action/prepare.sh"

    - id: install
      name: Install whyred
      shell: sh
      env:
        PYTHON: ${{ steps.prepare.outputs.python }}
        VENV: ${{ steps.prepare.outputs.venv }}
        BIN: ${{ steps.prepare.outputs.bin }}
      run: sh "$GITHUB_ACTION_PATH/../action/install.sh"

    - id: relay
      name: Comment and rerun
      if: steps.install.outputs.bin != ''
      shell: sh
      env:
        BIN: ${{ steps.install.outputs.bin }}
        COMMENT: ${{ inputs.comment }}
        RERUN: ${{ inputs.rerun }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: '"$BIN/python" -I -X utf8 "$GITHUB_ACTION_PATH/../action/relay.py" "$COMMENT" "$RERUN"'
