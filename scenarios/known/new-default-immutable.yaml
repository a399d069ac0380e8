# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: new-default-immutable
description: A release's new default for a pool's block size meets a live value that cannot change (kubernetes-sigs/kubespray#9055).
params:
  apply: [kubectl, apply, --filename, $(SWITCHBACK_MANIFESTS)]
cluster: {version: 1.34.3}
steps:
  - apply: {files: [manifests/ip-pool-definition.yaml]}
  - release: {name: network, version: v1, command: $apply, files: [manifests/ip-pool-24.yaml]}
  - id: new
    release: {name: network, version: v2, command: $apply, files: [manifests/ip-pool-26.yaml]}
expect:
  findings: [{rule: objects/unwritable, kind: IPPool, step: new}]
