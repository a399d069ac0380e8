apiVersion: switchback/v1
kind: Scenario
name: partial-rollback
cluster: {version: 1.33.4, controlPlanes: 3}
steps:
  - upgrade: {to: 1.34.3, members: [2, 1]}
  - lead: {member: 3}
  - apply: {fixture: workloads, as: late, via: 1}
  - hold: {for: 150s}
  - {id: back, downgrade: {to: 1.33.4}}
  - upgrade: {to: 1.33.4, members: [3]}
  - restart:
