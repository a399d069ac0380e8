# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: managed-fields-old-version
description: A CRD retires a version by the book, but a field manager still names it, so applies fail (kubernetes/kubernetes#111937).
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: gauges, version: v1, files: [manifests/gauge-v1beta1.yaml]}
  - exec: {command: [kubectl, label, gauge, pressure, calibrated=true, --field-manager=operator]}
  - release: {name: gauges, version: v2, files: [manifests/gauge-both-versions.yaml]}
  - migrateStorage: {resources: [gauges.example.com]}
  - id: retire
    release: {name: gauges, version: v3, files: [manifests/gauge-v1.yaml]}
expect:
  findings: [{rule: objects/unwritable, kind: Gauge, step: retire}]
