# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: statefulset-rolls-on-rollback
description: 1.33 takes a StatefulSet that was made on 1.34 for changed, and replaces its pods.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - apply: {fixture: workloads}
  - id: back
    downgrade: {to: 1.33.4}
expect:
  findings: [{rule: objects/restarted, kind: StatefulSet, step: back}]
