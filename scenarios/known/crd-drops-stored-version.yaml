# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: crd-drops-stored-version
description: A release's CRD drops a version that is still in storedVersions (envoyproxy/gateway#4384).
cluster: {version: 1.34.3}
steps:
  - release: {name: gauges, version: v1, files: [manifests/gauge-v1beta1.yaml]}
  - release: {name: gauges, version: v2, files: [manifests/gauge-both-versions.yaml]}
  - id: drop
    release: {name: gauges, version: v3, files: [manifests/gauge-v1.yaml]}
expect:
  findings: [{rule: objects/unwritable, kind: CustomResourceDefinition, step: drop}]
