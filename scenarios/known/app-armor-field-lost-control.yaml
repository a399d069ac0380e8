# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: app-armor-field-lost-control
description: With no write in between, the field is only hidden on 1.29, and is back on 1.30.
labels: {suite: extended}
cluster: {version: 1.30.3}
steps:
  - apply: {files: [manifests/app-armor.yaml]}
  - downgrade: {to: 1.29.4}
  - upgrade: {to: 1.30.3}
expect:
  findings: [{rule: objects/field-lost, resolved: true}]
  allowed: [{rule: workloads/next-pod, resolved: true, reason: a pod that is made on 1.29 has no profile}]
  absent: [{rule: objects/field-lost, resolved: false}]
