# Both check the whole project at every commit: the start budget is a sum, and renaming any folder can break a scope.
- id: rulekeeper
  name: rulekeeper check
  description: Check Claude Code's instruction files, with a rulekeeper that pre-commit builds.
  language: golang
  entry: hook check # pre-commit runs go install, which names the binary after cmd/hook
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: rulekeeper-system
  name: rulekeeper check
  description: Check Claude Code's instruction files, with the rulekeeper on PATH.
  language: system
  entry: rulekeeper check
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
