#!/bin/sh
# Times every hook event and command as a whole process, beside an empty Go program and two npm linters.
set -eu
unset CDPATH
cd "$(dirname "$0")/.."

peers=${XDG_CACHE_HOME:-$HOME/.cache}/rulekeeper-dev/peers
npm install --prefix "$peers" --ignore-scripts --no-audit --no-fund --loglevel error @yawlabs/ctxlint@0.14.1 claude-code-lint@0.5.0
export RULEKEEPER_PEERS="$peers/node_modules/.bin"

scripts/test.sh -run '^$' -bench Hook -benchtime 200x ./bench
scripts/test.sh -run '^$' -bench Command -benchtime 15x ./bench
scripts/test.sh -run '^$' -bench Peers -benchtime 3x ./bench
scripts/test.sh -run '^$' -bench . -benchtime 3x -p 1 ./internal/history ./internal/usage
