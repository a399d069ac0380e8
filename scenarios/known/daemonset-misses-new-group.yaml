# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: daemonset-misses-new-group
description: The new node group lacks the label that a DaemonSet selects, so its Service is left with no pod.
labels: {suite: extended}
cluster:
  version: 1.34.3
  nodeGroups: [{name: old, labels: {role: edge}}]
steps:
  - apply: {files: [manifests/gateway.yaml]}
  - id: replace
    replaceNodeGroup: {name: old, with: {name: new}}
expect:
  findings:
    - {rule: nodes/daemonset-lost, name: gateway, step: replace}
    - {rule: services/no-endpoints, name: gateway, step: replace}
