# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: flow-schema-flaps
description: Apiservers of two minors delete and recreate a FlowSchema in turn (kubernetes/kubernetes#118597).
cluster: {version: 1.33.4, controlPlanes: 3}
steps:
  - upgrade: {to: 1.34.3, members: [2], components: [apiserver]}
  - id: mixed
    hold: {for: 150s}
expect:
  findings: [{rule: objects/flapping, kind: FlowSchema, name: endpoint-controller, step: mixed}]
  allowed: [{rule: objects/flapping, kind: FlowSchema, name: workload-leader-election}]
  absent: [{rule: orphans/residue}]
