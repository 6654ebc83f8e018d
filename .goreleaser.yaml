# goreleaser release --snapshot --clean   builds the archives and checksums.txt in dist/.
version: 2
project_name: rulekeeper

before:
  hooks:
    - scripts/completions.sh
    - scripts/notices.sh THIRD_PARTY_NOTICES

builds:
  - main: ./cmd/hook
    binary: rulekeeper
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X rulekeeper/internal/cli.release={{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - README.md
      - LICENSE
      - THIRD_PARTY_NOTICES
      - install.sh
      - docs
      - examples/settings.json
      - completions/*rulekeeper*

checksum:
  name_template: checksums.txt # install.sh looks for this name

snapshot:
  version_template: "{{ .Version }}-snapshot"

release:
  prerelease: auto

changelog:
  disable: true
