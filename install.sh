#!/bin/sh
# Installs the rulekeeper binary, registers it in Claude Code's settings and shows that it works.
set -eu
unset CDPATH

usage() {
	cat <<'TEXT'
Usage: install.sh [--from ARCHIVE | --from GIT_URL] [--prefix DIR] [--no-register]

Without --from, it installs what lies beside this script: it builds a checkout,
which needs Go, or takes the binary of an unpacked release.

  --from ARCHIVE  a release's .tar.gz or .zip, with its checksums.txt in the same folder; needs no Go
  --from GIT_URL  clone this repository and build it
  --prefix DIR    put the binary at DIR/rulekeeper (default: ~/.local/bin)
  --no-register   leave Claude Code's settings alone, as for the plugin or for CI
TEXT
}

fail() {
	printf 'install.sh: %s\n' "$1" >&2
	exit "${2:-1}"
}

need() {
	command -v "$1" >/dev/null || fail "$1 is needed $2, and is not on PATH."
}

# build SOURCE: compiles a checkout to $work/$name.
build() {
	[ -d "$1/cmd/hook" ] || fail "found no rulekeeper source to build. Run this script in a checkout, or use --from."
	command -v go >/dev/null || fail "Go is needed to build, and is not on PATH. --from ARCHIVE installs a release without it."
	echo "Building rulekeeper..."
	# Go takes the version from git, and gives up where git refuses the folder, as it does another user's.
	if git -C "$1" rev-parse HEAD >/dev/null 2>&1; then stamp=auto; else stamp=false; fi
	(cd "$1" && CGO_ENABLED=0 GOWORK=off go build -buildvcs=$stamp -trimpath -ldflags '-s -w' -o "$work/$name" ./cmd/hook) ||
		fail "the build failed."
}

# verify ARCHIVE: compares an archive with its line in the checksums.txt beside it.
verify() {
	sums=$(dirname -- "$1")/checksums.txt
	file=$(basename -- "$1")
	[ -f "$sums" ] || fail "$sums is missing. Put the release's checksums.txt beside the archive."
	expected=$(tr -d '\r' <"$sums" | file=$file awk '
		{ sum = tolower($1); sub(/^[^ ]+ +\*?/, "") }
		$0 == ENVIRON["file"] { print substr(sum, length(sum) - 63); exit }')
	[ -n "$expected" ] || fail "$sums has no checksum for $file."
	if command -v sha256sum >/dev/null; then
		actual=$(sha256sum <"$1")
	else
		need shasum "to verify the archive"
		actual=$(shasum -a 256 <"$1")
	fi
	[ "${actual%% *}" = "$expected" ] || fail "$file does not match its checksum in $sums. Download it again."
}

# unpack ARCHIVE: extracts a verified release's binary to $work/$name.
unpack() {
	[ -f "$1" ] || fail "$1 is not a file. Download the archive and its checksums.txt first."
	verify "$1"
	case $1 in
	*.zip) need unzip "to unpack the archive" && unzip -p "$1" "$name" ;;
	*) tar -xzOf - "$name" <"$1" ;;
	esac >"$work/$name" || fail "$1 holds no $name. Is it the archive for this system?"
}

# obtain: leaves a binary that runs on this machine at $work/$name.
obtain() {
	here=$(cd -- "$(dirname -- "$0")" && pwd)
	case $from in
	'') if [ -f "$here/$name" ] && [ ! -d "$here/cmd/hook" ]; then cp "$here/$name" "$work/$name"; else build "$here"; fi ;;
	*.tar.gz | *.tgz | *.zip) unpack "$from" ;;
	*)
		need git "to clone $from"
		git clone --quiet --depth 1 -- "$from" "$work/source" || fail "cannot clone $from."
		build "$work/source"
		;;
	esac
	chmod 755 "$work/$name"
}

# place: moves the binary in by a rename, so that a hook that is running or starting never meets half a file.
place() {
	mkdir -p -- "$prefix" || fail "cannot create $prefix. Choose another folder with --prefix."
	prefix=$(cd -- "$prefix" && pwd)
	[ ! -d "$prefix/$name" ] || fail "$prefix/$name is a folder. Choose another place with --prefix."
	staged=$prefix/.new.$$.$name
	cp "$work/$name" "$staged" || fail "cannot write in $prefix. Choose another folder with --prefix."
	"$staged" --version >/dev/null 2>&1 || fail "the binary does not run here. Is it built for $(uname -sm)?"
	# Windows lets a running program be renamed, but not replaced.
	if [ "$name" = rulekeeper.exe ] && [ -e "$prefix/$name" ]; then mv -f "$prefix/$name" "$prefix/$name.old"; fi
	mv -f "$staged" "$prefix/$name"
	printf 'Installed %s\n' "$prefix/$name"
	case :$PATH: in
	*:"$prefix":*) ;;
	*) printf 'To type "rulekeeper" yourself, add %s to your PATH.\n' "$prefix" ;;
	esac
}

from='' prefix='' register=yes staged=''
while [ $# -gt 0 ]; do
	case $1 in
	--from=?*) from=${1#*=} ;;
	--prefix=?*) prefix=${1#*=} ;;
	--from | --prefix)
		[ -n "${2:-}" ] || fail "$1 needs a value. See --help." 2
		if [ "$1" = --from ]; then from=$2; else prefix=$2; fi
		shift
		;;
	--no-register) register=no ;;
	-h | --help) usage && exit ;;
	*) fail "unknown argument $1. See --help." 2 ;;
	esac
	shift
done
case $prefix in
'') prefix=${HOME:?set it, or use --prefix}/.local/bin ;;
\~/*) prefix=$HOME/${prefix#??} ;; # shells leave the ~ in --prefix=~/bin
esac
case $(uname -s) in
MINGW* | MSYS* | CYGWIN*) name=rulekeeper.exe ;;
*) name=rulekeeper ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work" ${staged:+"$staged"}' EXIT
trap 'exit 1' HUP INT TERM

obtain
place
if [ "$register" = yes ]; then
	"$prefix/$name" install
	echo
	"$prefix/$name" doctor
fi
