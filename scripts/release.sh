#!/bin/sh
# Gives the plugin a new version, commits that and tags the commit. Pushing the tag starts the release.
set -eu
unset CDPATH
cd "$(dirname "$0")/.."
version=${1:?usage: scripts/release.sh VERSION}
version=${version#v}
if ! echo "$version" | grep -Eqx '[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?'; then
	echo "release.sh: $version is not a version such as 1.2.0 or 1.2.0-rc.1." >&2
	exit 2
fi

manifest=plugin/.claude-plugin/plugin.json
updated=$(sed "s/^  \"version\": \".*\",\$/  \"version\": \"$version\",/" "$manifest")
printf '%s\n' "$updated" >"$manifest"
git commit --quiet --allow-empty --message "Release $version" -- "$manifest"
git tag --annotate --message "Release $version" "v$version"
echo "Tagged v$version. To publish it: git push --follow-tags"
