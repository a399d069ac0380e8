# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: node-group-replacement
description: Upgrade the control plane, then move a three-zone database to a new group of nodes at the new version.
labels: {family: node-group-replacement}
params: {from: 1.33.4, to: 1.34.3, by: drain}
cluster:
  version: $from
  nodeGroups:
    - {name: old, zones: [a, b, c]}
steps:
  - apply: {files: [manifests/database.yaml]}
  - id: up
    upgrade: {to: $to, members: [1]}
  - id: replace
    replaceNodeGroup:
      name: old
      with: {name: new, zones: [a, b, c], version: $to}
      by: $by
  - assert:
      objects:
        - apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: db, namespace: database}
          status: {readyReplicas: 3}
