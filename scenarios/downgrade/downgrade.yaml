# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: downgrade
description: Install workloads and one of every resource, upgrade, install a second copy on the new version, then go back.
labels: {family: downgrade}
params: {from: 1.33.4, to: 1.34.3}
cluster:
  version: $from
steps:
  - id: seed
    apply: {fixture: workloads}
  - apply: {fixture: every-resource}
  - id: up
    upgrade: {to: $to}
  - id: late
    apply: {fixture: workloads, as: late}
  - apply: {fixture: every-resource, as: late}
  - id: back
    downgrade: {to: $from}
expect:
  findings:
    - rule: objects/restarted
      kind: StatefulSet
      namespace: workloads-late
      name: db
      step: back
      reason: 1.33 sees a new revision in a StatefulSet that was made on 1.34, and replaces its pods
  allowed:
    - rule: storage/unserved
      step: back
      reason: the second copy uses APIs that only 1.34 serves
  absent:
    - rule: objects/restarted
      namespace: workloads
      reason: what was made before the upgrade keeps its pods both ways
