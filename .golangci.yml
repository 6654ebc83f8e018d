version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - lll
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        start-up:
          files: ["!$test", "!**/internal/hosttest/**"]
          deny:
            - { pkg: net/http, desc: every hook call would pay for its start-up }
            - { pkg: text/template, desc: it keeps the linker from dropping unused methods }
    lll:
      line-length: 120
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling] # printing, closing and cleaning up
    rules:
      - { path: _test\.go, linters: [misspell] } # tests hold typos on purpose
      - { linters: [staticcheck], text: ST1005, source: '"Claude Code' } # a name keeps its capital

formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
