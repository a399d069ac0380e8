# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: daemonset-misses-new-group-control
description: The new node group has the label.
labels: {suite: extended}
cluster:
  version: 1.34.3
  nodeGroups: [{name: old, labels: {role: edge}}]
steps:
  - apply: {files: [manifests/gateway.yaml]}
  - replaceNodeGroup: {name: old, with: {name: new, labels: {role: edge}}}
expect:
  absent: [{rule: nodes/daemonset-lost}, {rule: services/no-endpoints}]
