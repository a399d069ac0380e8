# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: flow-schemas-undecodable
description: 1.25 cannot decode the FlowSchemas that 1.29 stored, and never becomes ready (loft-sh/vcluster#1412).
cluster: {version: 1.29.4}
steps:
  - id: back
    downgrade: {to: 1.25.3}
expect:
  findings:
    - {rule: storage/undecodable, kind: FlowSchema, step: back}
    - {rule: health/start, step: back}
  allowed:
    - {rule: storage/undecodable, kind: PriorityLevelConfiguration, reason: they are in the same API group}
