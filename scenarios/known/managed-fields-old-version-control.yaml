# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: managed-fields-old-version-control
description: The managed fields are cleared before the CRD retires the version.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: gauges, version: v1, files: [manifests/gauge-v1beta1.yaml]}
  - exec: {command: [kubectl, label, gauge, pressure, calibrated=true, --field-manager=operator]}
  - release: {name: gauges, version: v2, files: [manifests/gauge-both-versions.yaml]}
  - migrateStorage: {resources: [gauges.example.com]}
  - exec: {command: [kubectl, patch, gauge, pressure, --type, merge, -p, '{"metadata":{"managedFields":[{}]}}']}
  - release: {name: gauges, version: v3, files: [manifests/gauge-v1.yaml]}
