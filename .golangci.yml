version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, gocritic, gosec, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    depguard:
      # Imports point one way: cmd > ui > agent > guard > store. Any of them may read fixtures.
      rules:
        fixtures:
          files: ["**/fixtures/**"]
          deny: [{ pkg: countersign/store }, { pkg: countersign/guard }, { pkg: countersign/agent }, { pkg: countersign/ui }]
        store:
          files: ["**/store/**"]
          deny: [{ pkg: countersign/guard }, { pkg: countersign/agent }, { pkg: countersign/ui }]
        guard:
          files: ["**/guard/**"]
          deny:
            - { pkg: countersign/agent }
            - { pkg: countersign/ui }
            - { pkg: github.com/charmbracelet, desc: the gate has no interface }
            - { pkg: github.com/ollama, desc: the gate reaches a model only through Judge }
        agent:
          files: ["**/agent/**"]
          deny: [{ pkg: countersign/ui }, { pkg: github.com/charmbracelet }]
        sandbox:
          files: ["**/ui/internal/sandbox/**"]
          deny:
            - { pkg: countersign/ui/internal/cli }
            - { pkg: countersign/ui/internal/tui }
            - { pkg: countersign/ui/internal/sshd }
            - { pkg: countersign/ui/internal/httpd }
            - { pkg: countersign/ui/internal/mcpd }
        product:
          files: ["!$test", "!**/ollamatest/**", "!**/pgtest/**"]
          deny: [{ pkg: testing$ }, { pkg: countersign/agent/ollamatest }, { pkg: countersign/store/pgtest }, { pkg: pgregory.net/rapid }]
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^store\.(Open|Create|Store\.(Update|View))$
          msg: only the gate opens a transaction
        - pattern: ^time\.Sleep$
          msg: wait for the thing itself
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: "^(guard|store)/|_test\\.go$", linters: [forbidigo], text: only the gate }
      # Tests open and run files of their own making, their helpers name what they are about even if it never varies, and
      # bodyclose can't follow a response through must.
      - { path: "_test\\.go$", linters: [bodyclose, gosec, unparam] }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
