# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: crd-drops-stored-version-control
description: Once its objects are migrated, a CRD can drop the version that they were stored in.
cluster: {version: 1.34.3}
steps:
  - release: {name: gauges, version: v1, files: [manifests/gauge-v1beta1.yaml]}
  - release: {name: gauges, version: v2, files: [manifests/gauge-both-versions.yaml]}
  - migrateStorage: {resources: [gauges.example.com]}
  - release: {name: gauges, version: v3, files: [manifests/gauge-v1.yaml]}
