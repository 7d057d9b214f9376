name: Sayso
description: Checks links, front matter, structure and skills, and annotates each fault. As a gate, it also demands evidence and approval.
branding:
  icon: check-circle
  color: blue
inputs:
  mode:
    description: "`check`, or `gate`, which needs a checkout with `fetch-depth: 0`."
    default: check
  base:
    description: For the gate, the branch that the change is for.
    default: origin/${{ github.base_ref || github.event.repository.default_branch }}
  directory:
    description: A folder of the project to check.
    default: .
  strict:
    description: Fail on warnings too.
    default: "false"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install Sayso
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/sayso"
        bin=$RUNNER_TEMP/sayso/bin
        [ -d "$bin" ] || bin=$RUNNER_TEMP/sayso/Scripts
        "$bin/python" -m pip install --quiet "${GITHUB_ACTION_PATH}[code]"
        echo "SAYSO=$bin/sayso" >>"$GITHUB_ENV"
    - name: Gate
      if: inputs.mode != 'check'
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
      run: |
        [ "$MODE" = gate ] || { echo "::error::mode must be check or gate"; exit 2; }
        "$SAYSO" -C "$DIRECTORY" evidence fetch
        "$SAYSO" -C "$DIRECTORY" review --base "$BASE" --format markdown >>"$GITHUB_STEP_SUMMARY"
        "$SAYSO" -C "$DIRECTORY" gate --base "$BASE" --verify --format github
    - name: Check
      if: inputs.mode == 'check'
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        STRICT: ${{ inputs.strict }}
      run: |
        flags=(--format github)
        [ "$STRICT" != true ] || flags+=(--strict)
        "$SAYSO" -C "$DIRECTORY" check "${flags[@]}"
