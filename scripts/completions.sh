#!/bin/sh
# Writes the shell completions for a release into completions/. GoReleaser wants dist/ empty, so they cannot go there.
set -eu
mkdir -p completions
echo '*' >completions/.gitignore
for pair in bash:rulekeeper.bash zsh:_rulekeeper fish:rulekeeper.fish powershell:rulekeeper.ps1; do
	CGO_ENABLED=0 go run -trimpath ./cmd/hook completion "${pair%:*}" >"completions/${pair#*:}"
done
