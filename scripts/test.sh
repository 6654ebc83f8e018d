#!/bin/sh
# Runs every test, after installing what they need. Arguments replace ./... for go test.
# The tests get a scratch home folder: your own Claude Code and its settings are never used.
set -eu
unset CDPATH
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- ./...

export RULEKEEPER_HOSTS="${RULEKEEPER_HOSTS:-${XDG_CACHE_HOME:-$HOME/.cache}/rulekeeper-dev/hosts}"
scripts/hosts.sh "$RULEKEEPER_HOSTS"
go mod download

# Go finds its caches and settings through the home folder.
GOCACHE=$(go env GOCACHE) GOMODCACHE=$(go env GOMODCACHE) GOENV=$(go env GOENV)
PATH=$(go env GOROOT)/bin:$PATH
export GOCACHE GOMODCACHE GOENV

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
unset CLAUDE_PROJECT_DIR
# -count=1, because Go cannot tell that the tests which build the binary depend on all of its source.
HOME=$scratch CLAUDE_CONFIG_DIR=$scratch/.claude XDG_CACHE_HOME=$scratch/.cache XDG_CONFIG_HOME=$scratch/.config \
	go test -count=1 -timeout 20m "$@"
