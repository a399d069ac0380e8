# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: zonal-volume-strands-pod-control
description: The new node group covers every zone, so a rolling restart takes each replica to its volume.
labels: {suite: extended}
cluster:
  version: 1.34.3
  nodeGroups: [{name: old, zones: [a, b]}]
steps:
  - apply: {files: [manifests/zonal-database.yaml]}
  - replaceNodeGroup: {name: old, with: {name: new, zones: [a, b]}, by: restart}
expect:
  absent: [{rule: nodes/stranded}, {rule: orphans/node}, {rule: orphans/residue}]
