name: CI

on:
  push:
    branches: [main]
    tags: ["v[0-9]*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      # It installs Debian packages, and its tests run Claude Code in a network namespace. Both take root.
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # for the release and its archives
      id-token: write # for the packages' provenance
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Refuse a tag that the plugin's version does not follow
        run: |
          if [ "v$(jq -r .version plugin/.claude-plugin/plugin.json)" != "$GITHUB_REF_NAME" ]; then
            echo "::error::The plugin's version is not $GITHUB_REF_NAME. Make the tag with scripts/release.sh."
            exit 1
          fi
      - name: Build the npm packages
        run: scripts/npm-pack.sh "$RUNNER_TEMP/packages"
      - name: Publish the archives
        uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Publish the npm packages
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          version=$(scripts/version.sh)
          case $version in *-*) channel=next ;; *) channel=latest ;; esac
          # The main package goes last, so that nobody can install it before its binaries are there.
          for package in "$RUNNER_TEMP"/packages/rulekeeper-[a-z]*.tgz "$RUNNER_TEMP/packages/rulekeeper-$version.tgz"; do
            npm publish "$package" --access public --provenance --tag "$channel"
          done
