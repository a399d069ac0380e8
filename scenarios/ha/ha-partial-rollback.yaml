# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: ha-partial-rollback
description: Install workloads and one of every resource, upgrade one, two or all of three control planes, install a second copy through a new one, then go back.
labels: {family: ha-partial-rollback}
params:
  from: 1.33.4
  to: 1.34.3
  upgraded: [1]
  leader: 1
  findings:
    - rule: objects/restarted
      kind: StatefulSet
      namespace: workloads-late
      name: db
      step: back
      reason: 1.33 sees a new revision in a StatefulSet that a controller-manager of 1.34 has made one for
variants:
  one-old-leader: {upgraded: [1], leader: 3, findings: []}
  one-new-leader: {upgraded: [1], leader: 1}
  two-old-leader: {upgraded: [1, 2], leader: 3, findings: []}
  two-new-leader: {upgraded: [1, 2], leader: 1}
  three: {upgraded: [1, 2, 3], leader: 1}
cluster:
  version: $from
  controlPlanes: 3
steps:
  - id: seed
    apply: {fixture: workloads}
  - apply: {fixture: every-resource}
  - lead: {member: $leader}
  - id: up
    upgrade: {to: $to, members: $upgraded}
  - id: late
    apply: {fixture: workloads, as: late, via: 1}
  - apply: {fixture: every-resource, as: late, via: 1}
  - id: back
    downgrade: {to: $from}
expect:
  findings: $findings
  allowed:
    - rule: storage/unserved
      step: back
      reason: the second copy uses APIs that only 1.34 serves
  absent: [{rule: traffic/lost-write}, {rule: traffic/outage}, {rule: objects/restarted, namespace: workloads}]
