# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: daemonset-loses-toleration
description: The next release drops a toleration, so its DaemonSet leaves a tainted node.
labels: {suite: extended}
cluster:
  version: 1.34.3
  nodeGroups:
    - {name: shared, labels: {role: edge}}
    - {name: dedicated, labels: {role: edge}, taints: [{key: dedicated, effect: NoSchedule}]}
steps:
  - release: {name: gateway, version: v1, files: [manifests/gateway-tolerant.yaml]}
  - id: up
    release: {name: gateway, version: v2, files: [manifests/gateway.yaml]}
expect:
  findings: [{rule: nodes/daemonset-lost, name: gateway, step: up}]
