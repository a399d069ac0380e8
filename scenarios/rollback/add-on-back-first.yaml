# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: add-on-back-first
description: An add-on starts to use an API of the new minor, and gives it up before the control plane goes back.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {files: [manifests/add-on.yaml]}
  - upgrade: {to: $to}
  - apply: {files: [manifests/add-on-new-api.yaml]}
  - delete: {files: [manifests/add-on-new-api.yaml]}
  - downgrade: {to: $from}
  - delete: {files: [manifests/add-on.yaml]}
expect:
  absent: [{rule: storage/unserved}, {rule: storage/no-namespace}]
