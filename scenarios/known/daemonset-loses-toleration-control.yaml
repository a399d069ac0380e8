# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: daemonset-loses-toleration-control
description: No node needs the toleration.
labels: {suite: extended}
cluster:
  version: 1.34.3
  nodeGroups:
    - {name: shared, labels: {role: edge}}
    - {name: dedicated, labels: {role: edge}}
steps:
  - release: {name: gateway, version: v1, files: [manifests/gateway-tolerant.yaml]}
  - id: up
    release: {name: gateway, version: v2, files: [manifests/gateway.yaml]}
expect:
  absent: [{rule: nodes/daemonset-lost}]
