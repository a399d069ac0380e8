# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: two-step-rollback
description: Start the new binaries emulating the old minor, keep working, then go back.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: $to, emulatedVersion: $from}
  - apply: {fixture: every-resource, as: late}
  - id: back
    downgrade: {to: $from, emulatedVersion: null}
expect:
  allowed:
    - {rule: orphans/residue, name: "system:monitoring", reason: 1.34 lets this role get nodes/metrics even while it emulates 1.33}
  absent:
    - {rule: storage/unserved}
    - {rule: orphans/residue, kind: ClusterRoleBinding}
    - {rule: orphans/residue, kind: ServiceAccount}
