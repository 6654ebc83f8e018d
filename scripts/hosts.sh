#!/bin/sh
# Installs from npm, into DIR, each version of Claude Code that the tests drive and that is not there yet.
set -eu
dir=${1:?usage: scripts/hosts.sh DIR}
versions=$(sed -n 's/.* = "\([0-9.]*\)"$/\1/p' "$(dirname "$0")/../internal/hosttest/host.go")

for version in $versions; do
	[ ! -d "$dir/$version" ] || continue
	if ! command -v npm >/dev/null; then
		echo "npm is not on PATH, so the tests that need Claude Code $version cannot run." >&2
		continue
	fi
	echo "Installing Claude Code $version in $dir"
	platform=$(node -p 'process.platform + "-" + process.arch')
	# Only a finished download gets the final name.
	npm install --prefix "$dir/$version.partial" --ignore-scripts --no-audit --no-fund --loglevel error \
		"@anthropic-ai/claude-code-$platform@$version"
	mv "$dir/$version.partial" "$dir/$version"
done
