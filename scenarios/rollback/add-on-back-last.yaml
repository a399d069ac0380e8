# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: add-on-back-last
description: An add-on starts to use an API of the new minor, and the control plane goes back before the add-on does.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {files: [manifests/add-on.yaml]}
  - upgrade: {to: $to}
  - apply: {files: [manifests/add-on-new-api.yaml]}
  - id: back
    downgrade: {to: $from}
  - delete: {files: [manifests/add-on-new-api.yaml]}
    expectRefusal: not served
  - id: remove
    delete: {files: [manifests/add-on.yaml]}
expect:
  findings:
    - {rule: storage/unserved, kind: DeviceClass, step: back, resolved: false}
    - {rule: storage/no-namespace, kind: ResourceClaimTemplate, step: remove}
  allowed: [{rule: storage/unserved, kind: ResourceClaimTemplate}]
