# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: app-armor-field-lost
description: 1.29 does not know appArmorProfile, so one write on it drops the field for good.
cluster: {version: 1.30.3}
steps:
  - apply: {files: [manifests/app-armor.yaml]}
  - downgrade: {to: 1.29.4}
  - id: label
    patch:
      object: {apiVersion: apps/v1, kind: Deployment, name: labelled}
      merge: {metadata: {labels: {team: blue}}}
  - id: forward
    upgrade: {to: 1.30.3}
expect:
  findings: [{rule: objects/field-lost, name: labelled, step: forward, resolved: false}]
  allowed:
    - {rule: objects/field-lost, resolved: true, reason: 1.29 hides the field of both}
    - {rule: workloads/next-pod, reason: a pod that is made on 1.29 has no profile}
  absent: [{rule: objects/field-lost, name: untouched, resolved: false}]
