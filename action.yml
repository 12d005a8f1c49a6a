name: agentlint
description: Lint AI agent configs, upload the findings to code scanning, and show how a change moves privilege.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The folder or file to check.
    default: "."
  config:
    description: A settings file to use instead of the repository's own.
    default: ""
  no-config:
    description: Whether to ignore the repository's own settings, baseline and suppression comments (true or false).
    default: "false"
  baseline:
    description: A file written by `agentlint check --write-baseline`. By default the one that the settings name.
    default: ""
  min-severity:
    description: The lowest level to report (note, warning or error). By default as in the settings, or warning.
    default: ""
  fail-on:
    description: The lowest level that fails the job (note, warning, error or never). By default as in the settings, or warning.
    default: ""
  strict:
    description: Whether the job fails when something was not checked (true or false). By default as in the settings.
    default: ""
  packages:
    description: Policy packages and rule packs to install beside agentlint. One pip requirement a line.
    default: ""
  base:
    description: The revision to compare with. By default the base of the pull request, or the commit before the push.
    default: ""
  fail-on-growth:
    description: Whether the job fails when privilege grew (true or false).
    default: "false"
  upload-sarif:
    description: "Whether to upload the findings to code scanning (true or false). Needs `security-events: write`."
    default: "true"
  category:
    description: The code scanning category. Give each use of the action in one workflow its own.
    default: agentlint

outputs:
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif-file }}
  privilege-grew:
    description: true or false; empty when there was no revision to compare with.
    value: ${{ steps.diff.outputs.grew }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.12"
        update-environment: false

    - id: install
      name: Install agentlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PACKAGES: ${{ inputs.packages }}
      run: |
        # -I keeps the checked repository off the import path, where it could stand in for venv or pip.
        home=$(mktemp -d "$RUNNER_TEMP/agentlint.XXXXXX")
        "$PYTHON" -I -m venv "$home"
        bin="$home/bin"
        [ -d "$bin" ] || bin="$home/Scripts"
        printf '%s\n' "$PACKAGES" > "$home/packages.txt"
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH" -r "$home/packages.txt"
        echo "command=$bin/agentlint" >> "$GITHUB_OUTPUT"

    - id: check
      name: Check agent configs
      shell: bash
      env:
        AGENTLINT: ${{ steps.install.outputs.command }}
        TARGET: ${{ inputs.path }}
        CONFIG: ${{ inputs.config }}
        NO_CONFIG: ${{ inputs.no-config }}
        STRICT: ${{ inputs.strict }}
        BASELINE: ${{ inputs.baseline }}
        MIN_SEVERITY: ${{ inputs.min-severity }}
        FAIL_ON: ${{ inputs.fail-on }}
        UPLOAD: ${{ inputs.upload-sarif }}
        FAIL_ON_GROWTH: ${{ inputs.fail-on-growth }}
      run: |
        for switch in "$UPLOAD" "$FAIL_ON_GROWTH" "$NO_CONFIG" "${STRICT:-false}"; do
          if [ "$switch" != true ] && [ "$switch" != false ]; then
            echo "::error title=agentlint::upload-sarif, fail-on-growth, no-config and strict must each be true or false."
            exit 2
          fi
        done
        options=(check)
        [ -z "$CONFIG" ] || options+=("--config=$CONFIG")
        [ "$NO_CONFIG" != true ] || options+=(--no-config)
        [ "$STRICT" != true ] || options+=(--strict)
        [ "$STRICT" != false ] || options+=(--no-strict)
        [ -z "$MIN_SEVERITY" ] || options+=("--min-severity=$MIN_SEVERITY")
        [ -z "$FAIL_ON" ] || options+=("--fail-on=$FAIL_ON")
        [ -z "$BASELINE" ] || options+=("--baseline=$BASELINE")
        sarif="$(mktemp -d "$RUNNER_TEMP/agentlint.XXXXXX")/agentlint.sarif"
        status=0
        "$AGENTLINT" "${options[@]}" --format=sarif --output="$sarif" -- "$TARGET" || status=$?
        if [ ! -s "$sarif" ]; then
          exit 2
        fi
        # Without an upload, annotations are the only way for findings to reach the pull request.
        format=text
        [ "$UPLOAD" = true ] || format=github
        "$AGENTLINT" "${options[@]}" --format="$format" -- "$TARGET" || true
        printf 'sarif-file=%s\nstatus=%s\n' "$sarif" "$status" >> "$GITHUB_OUTPUT"

    - id: diff
      name: Compare privilege
      shell: bash
      env:
        AGENTLINT: ${{ steps.install.outputs.command }}
        TARGET: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        PREVIOUS: ${{ github.event.merge_group.base_sha || github.event.before }}
      run: |
        folder=$TARGET
        [ -d "$folder" ] || folder=$(dirname -- "$folder")
        present() { git -C "$folder" cat-file -e --end-of-options "$1^{commit}" 2> /dev/null; }
        base=${BASE:-${PULL_BASE:-$PREVIOUS}}
        if [[ $base =~ ^0*$ ]]; then
          echo "agentlint: there is no earlier revision to compare with." >> "$GITHUB_STEP_SUMMARY"
          exit 0
        fi
        if [ -z "$BASE" ] && [ -n "$PULL_HEAD" ]; then
          # The base branch may have moved on: take what the checked-out commit was merged onto, or forked from.
          read -r onto merged <<< "$(git -C "$folder" cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | xargs)"
          if [ "$merged" = "$PULL_HEAD" ]; then
            base=$onto
          else
            base=$(git -C "$folder" merge-base "$base" HEAD 2> /dev/null || echo "$base")
          fi
        fi
        fetch=(fetch --quiet --no-tags)
        [ "$(git -C "$folder" rev-parse --is-shallow-repository)" != true ] || fetch+=(--depth=1)
        if ! present "$base" && git -C "$folder" "${fetch[@]}" --end-of-options origin "$base"; then
          base=$(git -C "$folder" rev-parse FETCH_HEAD)
        fi
        status=0
        "$AGENTLINT" diff --format=markdown -- "$base" "$TARGET" >> "$GITHUB_STEP_SUMMARY" || status=$?
        case $status in
          0) echo "grew=false" >> "$GITHUB_OUTPUT" ;;
          1)
            echo "grew=true" >> "$GITHUB_OUTPUT"
            "$AGENTLINT" diff --format=github -- "$base" "$TARGET" || true
            ;;
          *)
            echo "agentlint: privilege could not be compared. The log says why." >> "$GITHUB_STEP_SUMMARY"
            echo "::warning title=agentlint::Privilege could not be compared. Check out with fetch-depth: 0."
            ;;
        esac
        echo "status=$status" >> "$GITHUB_OUTPUT"

    - id: upload
      name: Upload to code scanning
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - id: verdict
      name: Pass or fail
      shell: bash
      env:
        CHECK: ${{ steps.check.outputs.status }}
        DIFF: ${{ steps.diff.outputs.status }}
        FAIL_ON_GROWTH: ${{ inputs.fail-on-growth }}
      run: |
        if [ "$CHECK" != 0 ]; then
          echo "::error title=agentlint::agentlint check exited with status $CHECK."
          exit "$CHECK"
        fi
        if [ "$FAIL_ON_GROWTH" = true ] && [ "${DIFF:-0}" != 0 ]; then
          echo "::error title=agentlint::Privilege grew, or could not be compared. See the job summary."
          exit "$DIFF"
        fi
