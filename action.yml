name: rulekeeper
description: Check Claude Code's instruction files, and show what a pull request does to their cost

inputs:
  directory:
    description: The folder where Claude Code is launched
    default: .
  strict:
    description: Set to true to fail on warnings too
    default: "false"
  since:
    description: The commit that the job summary compares with. Leave it empty for no summary
    default: ${{ github.event.pull_request.base.sha }}

runs:
  using: composite
  steps:
    - name: rulekeeper check
      shell: bash
      env: # through the environment, so that an input is never run as a command
        DIRECTORY: ${{ inputs.directory }}
        STRICT: ${{ inputs.strict }}
        SINCE: ${{ inputs.since }}
      run: |
        # Any Go on the runner can fetch the version that the build needs. Nothing set here reaches later steps.
        (
          for bin in "${RUNNER_TOOL_CACHE:-}"/go/*/*/bin; do PATH=$PATH:$bin; done
          unset GOOS GOARCH GOFLAGS
          GOTOOLCHAIN=auto sh "$GITHUB_ACTION_PATH/install.sh" --no-register --prefix "$RUNNER_TEMP/rulekeeper"
        )
        rulekeeper() { "$RUNNER_TEMP/rulekeeper/rulekeeper" -C "$DIRECTORY" "$@"; }

        if [ -n "$SINCE" ]; then
          # A checkout holds one commit unless it is told otherwise.
          if ! git -C "$DIRECTORY" rev-parse --quiet --verify --end-of-options "$SINCE^{commit}" >/dev/null; then
            git -C "$DIRECTORY" fetch --quiet --no-tags --depth=1 --end-of-options origin "$SINCE" && SINCE=FETCH_HEAD
          fi
          rulekeeper report --since "$SINCE" --format markdown >>"$GITHUB_STEP_SUMMARY" ||
            echo "::warning::rulekeeper could not compare with the base. Check out with fetch-depth: 0."
        fi
        rulekeeper check --format github --strict="$STRICT"
