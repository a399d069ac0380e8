# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: new-default-immutable-control
description: A release that keeps the pool's live block size goes through.
labels: {suite: extended}
params:
  apply: [kubectl, apply, --filename, $(SWITCHBACK_MANIFESTS)]
cluster: {version: 1.34.3}
steps:
  - apply: {files: [manifests/ip-pool-definition.yaml]}
  - release: {name: network, version: v1, command: $apply, files: [manifests/ip-pool-24.yaml]}
  - id: new
    release: {name: network, version: v2, command: $apply, files: [manifests/ip-pool-24.yaml]}
