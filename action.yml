name: rulekeeper
description: Check Claude Code's instruction files for broken scopes and for growth past their budget

inputs:
  directory:
    description: The folder where Claude Code is launched
    default: .
  strict:
    description: Set to true to fail on warnings too
    default: "false"

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: rulekeeper check
      shell: bash
      env: # through the environment, so that an input is never run as a command
        DIRECTORY: ${{ inputs.directory }}
        STRICT: ${{ inputs.strict }}
      run: |
        sh "$GITHUB_ACTION_PATH/install.sh" --no-register --prefix "$RUNNER_TEMP/rulekeeper"
        "$RUNNER_TEMP/rulekeeper/rulekeeper" -C "$DIRECTORY" check --format github --strict="$STRICT"
