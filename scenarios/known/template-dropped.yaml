# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: template-dropped
description: 1.32 drops hostUsers from new pods, so a Deployment made on 1.33 silently loses its user namespace.
labels: {suite: extended}
cluster: {version: 1.33.4}
steps:
  - apply: {files: [manifests/user-namespace.yaml]}
  - id: back
    downgrade: {to: 1.32.3}
expect:
  findings:
    - {rule: workloads/next-pod, name: builder, step: back}
    - {rule: objects/uncreatable, name: builder, step: back}
