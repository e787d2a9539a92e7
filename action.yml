name: whyred
description: "Tells a developer with a red build: is this mine, and will a rerun help?"
branding:
  icon: help-circle
  color: red

inputs:
  run:
    description: Your test command. whyred runs it, and experiments on what fails.
    default: ""
  reports:
    description: In place of `run`, reports of tests that already ran. One file, folder or glob a line.
    default: ""
  shards:
    description: The number of shards. `reports` is then a folder of artifacts named NAME-SHARD-ATTEMPT.
    default: ""
  name:
    description: A matrix leg or a package. Each name has its own history and comment.
    default: ""
  exit-code:
    description: The test runner's exit status, to catch a failure that its report lost.
    default: ""
  comment:
    description: Keep one comment on the pull request.
    default: "true"
  fail-on:
    description: Fail this step for these kinds of failure, such as "new,product-race".
    default: ""
  probe-setup:
    description: A command that builds what the tests need. Experiments run it for each version.
    default: ""
  working-directory:
    description: The folder in which `run` runs, and from which `reports` and `repo` are found.
    default: "."
  repo:
    description: The folder of the checkout, or of a package in it.
    default: "."
  token:
    description: For the comment, the history's copies, and the diff in a shallow checkout.
    default: ${{ github.token }}

outputs:
  tests:
    description: The number of tests.
    value: ${{ steps.run.outputs.tests }}
  passed:
    description: How many passed at once.
    value: ${{ steps.run.outputs.passed }}
  failed:
    description: How many failed.
    value: ${{ steps.run.outputs.failed }}
  findings:
    description: The number of findings of linters and other checks, which are no tests.
    value: ${{ steps.run.outputs.findings }}
  flaky:
    description: How many passed on a retry.
    value: ${{ steps.run.outputs.flaky }}
  skipped:
    description: How many did not run.
    value: ${{ steps.run.outputs.skipped }}
  new:
    description: How many failed in a way that the default branch has not.
    value: ${{ steps.run.outputs.new }}
  causes:
    description: The number of entries in the report.
    value: ${{ steps.run.outputs.causes }}
  rerun-helps:
    description: '"true" if a rerun is likely to turn the build green.'
    value: ${{ steps.run.outputs.rerun-helps }}
  out:
    description: The folder that holds report.md and triage.json.
    value: ${{ steps.install.outputs.work }}/out

runs:
  using: composite
  steps:
    - id: prepare
      name: Find Python
      shell: sh
      run: sh "$GITHUB_ACTION_PATH/action/prepare.sh"

    - id: restore
      name: Restore the install
      if: steps.prepare.outputs.key != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.prepare.outputs.packages }}
        key: ${{ steps.prepare.outputs.key }}

    - id: install
      name: Install whyred
      shell: sh
      env:
        PYTHON: ${{ steps.prepare.outputs.python }}
        VENV: ${{ steps.prepare.outputs.venv }}
        BIN: ${{ steps.prepare.outputs.bin }}
        NAME: ${{ inputs.name }}
        FAIL_ON: ${{ inputs.run == '' && inputs.fail-on || '' }}
      run: sh "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Save the install
      if: steps.install.outputs.fresh == 'true' && steps.prepare.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.prepare.outputs.packages }}
        key: ${{ steps.prepare.outputs.key }}

    # GitHub looks among the branch's caches first, and then among the default branch's.
    # The path is part of a cache's identity: with another path or key, saved histories are lost.
    - name: Restore the history
      if: steps.install.outputs.bin != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.work }}/history.json
        key: whyred-history-${{ steps.install.outputs.id }}-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}
        restore-keys: whyred-history-${{ steps.install.outputs.id }}-

    - id: copies
      name: Merge the copies of the history
      if: steps.install.outputs.bin != '' && steps.prepare.outputs.uploads == 'true'
      continue-on-error: true
      shell: sh
      env:
        BIN: ${{ steps.install.outputs.bin }}
        WORK: ${{ steps.install.outputs.work }}
        ARTIFACT: whyred-history-${{ steps.install.outputs.id }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: '"$BIN/python" -I -X utf8 "$GITHUB_ACTION_PATH/action/merge_copies.py" "$WORK/history.json" "$ARTIFACT"'

    - name: Restore the reports of earlier attempts
      if: steps.install.outputs.bin != '' && github.run_attempt != '1' && inputs.run == ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.work }}/attempts
        key: whyred-attempts-${{ steps.install.outputs.id }}-${{ github.run_id }}-${{ github.job }}-${{ github.run_attempt }}
        restore-keys: whyred-attempts-${{ steps.install.outputs.id }}-${{ github.run_id }}-${{ github.job }}-

    - id: run
      name: Test and triage
      if: steps.install.outputs.bin != '' || inputs.run != ''
      # bash where there is one: dash would keep a variable such as `a.b` from the tests.
      shell: ${{ steps.prepare.outputs.shell }}
      working-directory: ${{ inputs.working-directory }}
      # These would override the job's variables of the same names, so each has our prefix.
      env:
        WHYRED_STEP_BIN: ${{ steps.install.outputs.bin }}
        WHYRED_STEP_WORK: ${{ steps.install.outputs.work }}
        WHYRED_STEP_TEST_COMMAND: ${{ inputs.run }}
        WHYRED_STEP_REPORT_LINES: ${{ inputs.reports }}
        WHYRED_STEP_SHARDS: ${{ inputs.shards }}
        WHYRED_STEP_DEFAULT_BRANCH: ${{ github.event.repository.default_branch || github.ref_name }}
        WHYRED_NAME: ${{ inputs.name }}
        WHYRED_EXIT_CODE: ${{ inputs.exit-code }}
        WHYRED_COMMENT: ${{ inputs.run == '' && inputs.comment || 'false' }}
        WHYRED_FAIL_ON: ${{ inputs.fail-on }}
        WHYRED_PROBE_SETUP: ${{ inputs.probe-setup }}
        WHYRED_REPO: ${{ inputs.repo }}
        # A step that runs tests never has the token.
        WHYRED_STEP_FORGE_TOKEN: ${{ inputs.run == '' && inputs.token || '' }}
      run: . "$GITHUB_ACTION_PATH/action/run.sh"

    - id: comment
      name: Comment
      if: always() && inputs.run != '' && inputs.comment == 'true' && steps.run.outputs.tests != ''
      continue-on-error: true
      shell: sh
      env:
        BIN: ${{ steps.install.outputs.bin }}
        WORK: ${{ steps.install.outputs.work }}
        NAME: ${{ inputs.name }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: '"$BIN/python" -I -X utf8 "$GITHUB_ACTION_PATH/action/comment.py" "$WORK/out" "$NAME"'

    - name: Save the history
      if: always() && steps.run.outputs.history-written == 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.work }}/history.json
        key: whyred-history-${{ steps.install.outputs.id }}-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}

    - name: Keep a copy of the history
      if: always() && steps.run.outputs.history-written == 'true' && steps.prepare.outputs.uploads == 'true'
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: whyred-history-${{ steps.install.outputs.id }}
        path: ${{ steps.install.outputs.work }}/history.json
        overwrite: true

    - name: Save the reports for a rerun
      if: always() && steps.run.outputs.reports-kept == 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.work }}/attempts
        key: whyred-attempts-${{ steps.install.outputs.id }}-${{ github.run_id }}-${{ github.job }}-${{ github.run_attempt }}

    - name: Upload the outputs
      if: always() && steps.run.outputs.tests != '' && steps.prepare.outputs.uploads == 'true'
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: whyred-${{ github.job }}-${{ steps.install.outputs.id }}-${{ github.run_attempt }}
        path: ${{ steps.install.outputs.work }}/out
        overwrite: true
