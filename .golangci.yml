version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - exhaustive
    - gochecksumtype
    - nolintlint
    - revive
    - unconvert
  settings:
    # A switch must name every kernel, learner and loss, and a default does not
    # stand for any. Switches over other modules' enums, over kinds of input file
    # and over output formats pick out a few cases by design.
    exhaustive:
      check: [switch, map]
      ignore-enum-types: '^reflect\.|^golang\.org/|/go-toml/|/parquet-go/|/doccls/corpora[./]|/output\.Format$'
    gochecksumtype:
      default-signifies-exhaustive: false
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-naming
        - name: var-naming
    nolintlint:
      require-explanation: true
      require-specific: true
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
