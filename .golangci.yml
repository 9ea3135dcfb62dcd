version: "2"
run:
  build-tags: [node, packaging, root]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    modernize:
      disable: [stringsbuilder]
    staticcheck:
      # The tests are mostly lists of pods, which read better without a prefix.
      dot-import-whitelist: [podsweep/internal/testkit/testpod]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [revive], text: dot-imports}
      # A restart has no other way to clear them. A nolint comment would itself fail
      # in the cached runs that miss the deprecation.
      - {path: testcluster/cluster\.go, linters: [staticcheck], text: "server.Args is deprecated"}
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
