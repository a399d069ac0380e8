version: "2"

run:
  build-tags: [kind, browser]
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - gomoddirectives
    - intrange
    - makezero
    - mirror
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        judging:
          files: ["**/internal/judge/rules/*.go", "**/internal/judge/*.go", "**/internal/evidence/*.go", "!$test"]
          deny:
            - {pkg: k8s.io/client-go, desc: a verdict comes from saved evidence alone}
            - {pkg: go.etcd.io, desc: a verdict comes from saved evidence alone}
            - {pkg: github.com/switchback-k8s/switchback/internal/kube, desc: a verdict comes from saved evidence alone}
            - {pkg: github.com/switchback-k8s/switchback/internal/kube/census, desc: a verdict comes from saved evidence alone}
        reports:
          files: ["**/reports/*.go", "!$test"]
          deny:
            - {pkg: github.com/switchback-k8s/switchback, desc: programs that only read results should need nothing else}
    forbidigo:
      forbid:
        - pattern: ^time\.Sleep$
          msg: wait on a condition, with a context
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB,*rapid.T"
        - name: error-return
        - name: error-strings
        - name: exported
          arguments: [disableChecksOnMethods, disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming
  exclusions:
    # Errors from Close, from removing files and from printing may go unchecked.
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/switchback-k8s/switchback]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
