# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: template-refused
description: 1.31 refuses the names of variables that 1.32 admits, so a Deployment made on 1.32 gets no further pod.
labels: {suite: extended}
cluster: {version: 1.32.3}
steps:
  - apply: {files: [manifests/env-with-colon.yaml]}
  - id: back
    downgrade: {to: 1.31.4}
expect:
  findings:
    - {rule: workloads/next-pod, name: api, step: back}
    - {rule: objects/uncreatable, name: api, step: back}
