# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: budget-blocks-drain-control
description: With two replicas, the budget lets the second go once the first is Ready on a new node.
labels: {suite: extended}
cluster:
  version: 1.34.3
  nodeGroups: [{name: old}]
steps:
  - apply: {files: [manifests/budgeted-server.yaml]}
  - patch:
      object: {apiVersion: apps/v1, kind: Deployment, name: server}
      merge: {spec: {replicas: 2}}
  - addNodeGroup: {name: new}
  - drain: {name: old}
expect:
  absent: [{rule: nodes/drain-blocked}, {rule: nodes/stranded}]
