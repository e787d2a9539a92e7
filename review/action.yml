name: whyred review
description: Reviews a diff by the agreement of several models, and uploads a fix-pack.
branding:
  icon: eye
  color: red

inputs:
  models:
    description: The reviewers, with commas between them.
    required: true
  synthesizer:
    description: The model that merges their findings. By default, the first that answered.
    default: ""
  paths:
    description: Review only these, one glob a line.
    default: ""
  paths-ignore:
    description: Do not review these.
    default: ""
  block:
    description: Never send these, by diff or by tool.
    default: ""
  tools:
    description: Let reviewers read files. Turn it off for models without tools.
    default: "true"
  keep-singletons:
    description: Keep the findings that only one model made.
    default: "false"
  strict:
    description: Fail this step if no pack could be written.
    default: "false"
  artifact:
    description: The name under which the pack is uploaded.
    default: whyred-fixes
  repo:
    description: The folder of the checkout.
    default: "."
  token:
    description: For the diff in a shallow checkout.
    default: ${{ github.token }}

outputs:
  fixes:
    description: The number of fixes; empty if there is no pack.
    value: ${{ steps.review.outputs.fixes }}
  pack:
    description: The path of fixes.json.
    value: ${{ steps.install.outputs.work }}/review/fixes.json

runs:
  using: composite
  steps:
    - id: prepare
      name: Find Python
      shell: sh
      run: sh "$GITHUB_ACTION_PATH/../action/prepare.sh"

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
        NAME: review ${{ inputs.artifact }}
      run: sh "$GITHUB_ACTION_PATH/../action/install.sh"

    - name: Save the install
      if: steps.install.outputs.fresh == 'true' && steps.prepare.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.prepare.outputs.packages }}
        key: ${{ steps.prepare.outputs.key }}

    - id: review
      name: Review
      shell: sh
      env:
        BIN: ${{ steps.install.outputs.bin }}
        WHYRED_OUT: ${{ steps.install.outputs.work }}/review
        WHYRED_MODELS: ${{ inputs.models }}
        WHYRED_SYNTHESIZER: ${{ inputs.synthesizer }}
        PATHS: ${{ inputs.paths }}
        IGNORED: ${{ inputs.paths-ignore }}
        BLOCKED: ${{ inputs.block }}
        WHYRED_TOOLS: ${{ inputs.tools }}
        WHYRED_KEEP_SINGLETONS: ${{ inputs.keep-singletons }}
        WHYRED_STRICT: ${{ inputs.strict }}
        WHYRED_REPO: ${{ inputs.repo }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        unset PYTHONPATH PYTHONHOME
        if [ -n "$BIN" ]; then
          "$BIN/python" -I -X utf8 -m whyred.cli review --paths="$PATHS" --paths-ignore="$IGNORED" --block="$BLOCKED"
        else
          [ "$WHYRED_STRICT" != true ]
        fi

    - name: Upload the pack
      if: steps.review.outputs.fixes != '' && steps.prepare.outputs.uploads == 'true'
      continue-on-error: true
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.install.outputs.work }}/review/fixes.json
        overwrite: true
