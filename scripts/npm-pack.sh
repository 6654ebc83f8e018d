#!/bin/sh
# Builds the npm packages into DIR: rulekeeper-VERSION.tgz, and one rulekeeper-OS-ARCH-VERSION.tgz for each platform.
# The first has the others as optional dependencies, of which npm installs the one that fits. None has an install script.
set -eu
unset CDPATH
mkdir -p -- "${1:?usage: scripts/npm-pack.sh DIR}"
out=$(cd -- "$1" && pwd)
cd "$(dirname "$0")/.."

version=$(scripts/version.sh)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
scripts/notices.sh "$work/THIRD_PARTY_NOTICES"

# pack NAME DESCRIPTION FIELDS: packs the folder $work/NAME, whose package.json gets these further fields.
pack() {
	repository=
	if [ -n "${GITHUB_REPOSITORY:-}" ]; then
		repository="\"repository\": {\"type\": \"git\", \"url\": \"git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git\"},"
	fi
	cp LICENSE "$work/THIRD_PARTY_NOTICES" "$work/$1"
	cat >"$work/$1/package.json" <<-JSON
		{
		  "name": "$1",
		  "version": "$version",
		  "description": "$2",
		  "license": "MIT", $repository
		  $3
		}
	JSON
	(cd "$work/$1" && npm pack --loglevel error --pack-destination "$out")
}

dependencies=
for system in linux darwin win32; do
	for processor in x64 arm64; do
		name=rulekeeper-$system-$processor
		goos=$system goarch=$processor binary=rulekeeper
		[ "$system" != win32 ] || goos=windows binary=rulekeeper.exe
		[ "$processor" != x64 ] || goarch=amd64
		CGO_ENABLED=0 GOOS=$goos GOARCH=$goarch go build -trimpath -o "$work/$name/bin/$binary" \
			-ldflags "-s -w -X rulekeeper/internal/cli.release=$version" ./cmd/hook
		pack "$name" "The rulekeeper binary for $system on $processor" \
			"\"os\": [\"$system\"], \"cpu\": [\"$processor\"], \"preferUnplugged\": true"
		dependencies="$dependencies${dependencies:+, }\"$name\": \"$version\""
	done
done

mkdir "$work/rulekeeper"
cp -R npm/rulekeeper.js README.md docs "$work/rulekeeper"
pack rulekeeper "Keeps Claude Code's instructions cheap, and gets each rule to the model in time" \
	"\"bin\": {\"rulekeeper\": \"rulekeeper.js\"}, \"engines\": {\"node\": \">=18\"}, \"optionalDependencies\": {$dependencies}"
