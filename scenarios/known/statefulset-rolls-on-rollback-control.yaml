# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: statefulset-rolls-on-rollback-control
description: Workloads that were made before the upgrade keep their pods both ways, though the DaemonSet gets a new revision.
labels: {suite: extended}
cluster: {version: 1.33.4}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: 1.34.3}
  - downgrade: {to: 1.33.4}
expect:
  absent: [{rule: objects/restarted}]
