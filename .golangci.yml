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
    - lll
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
        # Each folder of internal/ may not import those above it. docs/architecture.md has the order.
        batch:
          files: ["**/internal/batch/**", "!$test"]
          deny: [&cli {pkg: github.com/switchback-k8s/switchback/internal/cli, desc: imports point down}]
        run:
          files: ["**/internal/run/**", "!$test"]
          deny: [*cli,
            &batch {pkg: github.com/switchback-k8s/switchback/internal/batch, desc: imports point down}]
        report:
          files: ["**/internal/report/**", "!$test"]
          deny: [*cli, *batch,
            &run {pkg: github.com/switchback-k8s/switchback/internal/run, desc: imports point down}]
        snapshot:
          files: ["**/internal/snapshot/**", "!$test"]
          deny: [*cli, *batch, *run,
            &report {pkg: github.com/switchback-k8s/switchback/internal/report, desc: imports point down}]
        scenario:
          files: ["**/internal/scenario/**", "!$test"]
          deny: [*cli, *batch, *run, *report,
            &snapshot {pkg: github.com/switchback-k8s/switchback/internal/snapshot, desc: imports point down}]
        judge:
          files: ["**/internal/judge/**", "!$test"]
          deny: [*cli, *batch, *run, *report, *snapshot,
            &scenario {pkg: github.com/switchback-k8s/switchback/internal/scenario, desc: imports point down}]
        backend:
          files: ["**/internal/backend/**", "!$test"]
          deny: [*cli, *batch, *run, *report, *snapshot, *scenario,
            &judge {pkg: github.com/switchback-k8s/switchback/internal/judge, desc: imports point down}]
        kube:
          files: ["**/internal/kube/**", "!$test"]
          deny: [*cli, *batch, *run, *report, *snapshot, *scenario, *judge,
            &backend {pkg: github.com/switchback-k8s/switchback/internal/backend, desc: imports point down}]
        evidence:
          files: ["**/internal/evidence/**", "!$test"]
          deny: [*cli, *batch, *run, *report, *snapshot, *scenario, *judge, *backend,
            &kube {pkg: github.com/switchback-k8s/switchback/internal/kube, desc: imports point down}]
        base:
          files: ["**/internal/base/**", "!$test"]
          deny: [*cli, *batch, *run, *report, *snapshot, *scenario, *judge, *backend, *kube,
            &evidence {pkg: github.com/switchback-k8s/switchback/internal/evidence, desc: imports point down}]
        clusters:
          files: ["**/clusters/*.go", "**/clusters/kind/*.go", "**/clusters/local/*.go", "!$test"]
          deny: [*cli, *batch, *run, *report, *snapshot, *scenario, *judge]
        judging:
          files: ["**/internal/judge/**", "**/internal/evidence/*.go", "!$test"]
          deny:
            - {pkg: k8s.io/client-go, desc: a verdict comes from saved evidence alone}
            - {pkg: go.etcd.io, desc: a verdict comes from saved evidence alone}
            - {pkg: github.com/switchback-k8s/switchback/internal/kube, desc: a verdict comes from saved evidence alone}
            - {pkg: github.com/switchback-k8s/switchback/internal/backend, desc: a verdict comes from saved evidence alone}
        reports:
          files: ["**/reports/*.go", "!$test"]
          deny:
            - {pkg: github.com/switchback-k8s/switchback, desc: programs that only read results should need nothing else}
    forbidigo:
      forbid:
        - pattern: ^time\.Sleep$
          msg: wait on a condition, with a context
    lll: {line-length: 140, tab-width: 4}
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
