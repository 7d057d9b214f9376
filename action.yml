name: Sayso
description: Checks links, front matter, structure and skills, and annotates each fault. As a gate, it also demands evidence and approval.
branding:
  icon: check-circle
  color: blue
inputs:
  mode:
    description: >-
      `check`, or `gate`, which needs a checkout with `fetch-depth: 0`.
      The workflows that `sayso protect` writes also use `rerun` and `record`.
    default: check
  base:
    description: >-
      For the gate, the branch that the change is for. By default that of the pull request or the queue,
      and for a push to the default branch the commit before the push.
    default: ""
  directory:
    description: A folder of the project to check.
    default: .
  strict:
    description: Fail on warnings too.
    default: "false"
  cache:
    description: For `check`, restore Sayso's cache from an earlier run and save it again. The gate never uses one.
    default: "true"
  token:
    description: The token with which the gate reads reviews and fetches approvals. The checks do not get it.
    default: ${{ github.token }}
  keep-record:
    description: Upload the record of a gate that passes, for `record` to store after the merge.
    default: "false"
  workflow:
    description: For `rerun` and `record`, the file name of the gate's workflow.
    default: sayso.yml
runs:
  using: composite
  steps:
    - id: python
      if: inputs.mode != 'rerun'
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install Sayso
      if: inputs.mode != 'rerun'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # Without -I, a pip.py in the checkout would be run.
      run: | # zizmor: ignore[github-env] The path is the runner's own.
        "$PYTHON" -I -m venv "$RUNNER_TEMP/sayso"
        bin=$RUNNER_TEMP/sayso/bin
        [ -d "$bin" ] || bin=$RUNNER_TEMP/sayso/Scripts
        "$bin/python" -I -m pip install --quiet "${GITHUB_ACTION_PATH}[code]"
        echo "SAYSO=$bin/sayso" >>"$GITHUB_ENV"

    - name: Fetch approvals
      if: inputs.mode == 'gate'
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        TOKEN: ${{ inputs.token }}
      # The checkout need not keep its token. If it has, the empty value drops it: GitHub refuses two.
      run: |
        secret=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
        header="http.$GITHUB_SERVER_URL/.extraheader"
        export GIT_CONFIG_COUNT=2
        export GIT_CONFIG_KEY_0="$header" GIT_CONFIG_VALUE_0=""
        export GIT_CONFIG_KEY_1="$header" GIT_CONFIG_VALUE_1="Authorization: Basic $secret"
        "$SAYSO" -C "$DIRECTORY" evidence fetch

    - name: Gate
      if: inputs.mode != 'check' && inputs.mode != 'rerun' && inputs.mode != 'record'
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
        TARGET: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_ref }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
        SAYSO_GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        [ "$MODE" = gate ] || { echo "::error::mode must be check, gate, rerun or record"; exit 2; }
        if [ -n "$BASE" ]; then
          base=$BASE
        elif [ -n "$TARGET" ]; then
          base=origin/${TARGET#refs/heads/}
        elif [ -n "$BEFORE" ] && [ "$GITHUB_REF" = "refs/heads/$DEFAULT_BRANCH" ]; then
          base=$BEFORE
        else
          base=origin/$DEFAULT_BRANCH
        fi
        status=0
        "$SAYSO" -C "$DIRECTORY" gate --base "$base" --verify --format github || status=$?
        # The review comes second, so that it shows how the checks went.
        "$SAYSO" -C "$DIRECTORY" review --base "$base" --after-verify --format markdown >>"$GITHUB_STEP_SUMMARY" ||
          echo "The review could not be made. The job's log says why." >>"$GITHUB_STEP_SUMMARY"
        exit "$status"

    - name: Export the record
      if: inputs.mode == 'gate' && inputs.keep-record == 'true'
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
      run: |
        "$SAYSO" -C "$DIRECTORY" evidence export "$RUNNER_TEMP/sayso-records.jsonl"

    - if: inputs.mode == 'gate' && inputs.keep-record == 'true'
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      continue-on-error: true # a full store of artifacts is no reason to close the gate
      with:
        name: sayso-records
        path: ${{ runner.temp }}/sayso-records.jsonl
        overwrite: true

    # GitHub requires the check to pass for each event that ran it, and a review does not replace the run of the push.
    - name: Rerun
      if: inputs.mode == 'rerun'
      shell: bash
      env:
        WORKFLOW: ${{ inputs.workflow }}
        COMMIT: ${{ github.event.workflow_run.head_sha }}
        AFTER_REVIEW: ${{ github.event.workflow_run.conclusion }}
        GH_REPO: ${{ github.repository }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: |
        export GH_HOST="${GITHUB_SERVER_URL#*://}"
        run=$(gh run list --workflow "$WORKFLOW" --event pull_request --commit "$COMMIT" --limit 1 \
          --json databaseId --jq '.[].databaseId')
        [ -n "$run" ] || exit 0
        while true; do
          conclusion=$(gh run view "$run" --json conclusion --jq .conclusion)
          [ -z "$conclusion" ] || break
          sleep 15 # it may have read the reviews before this one came
        done
        [ "$conclusion" = "$AFTER_REVIEW" ] || gh run rerun "$run"

    # Only the runs of what was merged are read. A queue's run is of the pushed commit, a pull request's of its head.
    - name: Record
      if: inputs.mode == 'record'
      shell: bash
      env:
        WORKFLOW: ${{ inputs.workflow }}
        GH_REPO: ${{ github.repository }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: |
        export GH_HOST="${GITHUB_SERVER_URL#*://}"
        heads=$(gh api "repos/$GH_REPO/commits/$GITHUB_SHA/pulls" --jq '.[] | select(.merged_at) | .head.sha')
        for commit in "$GITHUB_SHA" $heads; do
          run=$(gh run list --workflow "$WORKFLOW" --commit "$commit" --status success --limit 1 \
            --json databaseId --jq '.[].databaseId')
          [ -n "$run" ] || continue
          if gh run download "$run" --name sayso-records --dir "$RUNNER_TEMP/records/$run"; then
            "$SAYSO" evidence import "$RUNNER_TEMP/records/$run/sayso-records.jsonl"
          else
            echo "::warning::Run $run has left no record, so sayso provenance will not know this change."
          fi
        done
        "$SAYSO" evidence push

    # A saved cache cannot be changed, so each commit saves its own, and starts from the latest that it may read.
    - name: Restore the cache
      id: restore
      if: inputs.mode == 'check' && inputs.cache == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/sayso-cache
        key: sayso-${{ runner.os }}-${{ inputs.directory }}-${{ github.sha }}
        restore-keys: sayso-${{ runner.os }}-${{ inputs.directory }}-

    - name: Check
      if: inputs.mode == 'check'
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        STRICT: ${{ inputs.strict }}
        CACHE: ${{ inputs.cache }}
      run: |
        if [ "$CACHE" = true ]; then
          export SAYSO_CACHE_DIR="$RUNNER_TEMP/sayso-cache"
          export SAYSO_CACHE_LIMIT="${SAYSO_CACHE_LIMIT:-200MB}"
        fi
        flags=(--format github)
        [ "$STRICT" != true ] || flags+=(--strict)
        "$SAYSO" -C "$DIRECTORY" check "${flags[@]}"

    # Other events, such as `pull_request_target`, may run a stranger's change in the name of the default branch.
    - name: Save the cache
      if: >-
        !cancelled() && inputs.mode == 'check' && inputs.cache == 'true'
        && steps.restore.outcome == 'success' && steps.restore.outputs.cache-hit != 'true'
        && (github.event_name == 'push' || github.event_name == 'pull_request')
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      continue-on-error: true
      with:
        path: ${{ runner.temp }}/sayso-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}
