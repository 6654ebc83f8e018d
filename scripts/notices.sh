#!/bin/sh
# Writes to FILE the licences and notices of Go and of every module that a release binary links.
set -eu
unset CDPATH
file=${1:?usage: scripts/notices.sh FILE}
exec >"$file"
cd "$(dirname "$0")/.."

modules=$(for system in linux darwin windows; do
	GOOS=$system CGO_ENABLED=0 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/hook
done)

echo "rulekeeper is built with the following software."
printf 'Go %s\n%s\n' "$(go env GOROOT)" "$modules" | sort -u | while read -r module dir; do
	found=
	for notice in "$dir"/[Ll][Ii][Cc][Ee][Nn]* "$dir"/NOTICE* "$dir"/PATENTS; do
		[ -f "$notice" ] || continue
		found=yes
		printf '\n======== %s (%s)\n\n' "$module" "${notice##*/}"
		cat "$notice"
	done
	if [ -z "$found" ]; then
		echo "notices.sh: found no licence for $module in $dir." >&2
		exit 1
	fi
done
