#!/bin/sh
# Prints the version that this commit is released as: its tag, or else the plugin's version.
set -eu
unset CDPATH
cd "$(dirname "$0")/.."
tag=$(git describe --tags --exact-match --match 'v[0-9]*' 2>/dev/null) ||
	tag=$(sed -n 's/^  "version": "\(.*\)",$/\1/p' plugin/.claude-plugin/plugin.json)
echo "${tag#v}"
