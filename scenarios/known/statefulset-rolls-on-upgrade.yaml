# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: statefulset-rolls-on-upgrade
description: 1.34.0 takes a settled StatefulSet for changed, and replaces its pods (kubernetes/kubernetes#134773).
cluster: {version: 1.33.4}
steps:
  - apply: {fixture: workloads}
  - id: up
    upgrade: {to: 1.34.0}
expect:
  findings: [{rule: objects/restarted, kind: StatefulSet, step: up}]
