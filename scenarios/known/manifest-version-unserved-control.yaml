# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: manifest-version-unserved-control
description: The manifest is written in the version that stays.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: gauges, version: v1, files: [manifests/gauge-both-versions.yaml]}
  - apply: {objects: [{apiVersion: example.com/v1, kind: Gauge, metadata: {name: mine}}]}
  - release: {name: gauges, version: v2, files: [manifests/gauge-v1beta1-unserved.yaml], prune: true}
