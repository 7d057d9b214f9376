name: Sayso
description: Checks links, front matter, structure and skills, and annotates each fault.
branding:
  icon: check-circle
  color: blue
inputs:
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
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "SAYSO=$bin/sayso" >>"$GITHUB_ENV"
    - name: Check
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        STRICT: ${{ inputs.strict }}
      run: |
        flags=(--format github)
        [ "$STRICT" != true ] || flags+=(--strict)
        "$SAYSO" -C "$DIRECTORY" check "${flags[@]}"
