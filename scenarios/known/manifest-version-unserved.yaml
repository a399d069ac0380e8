# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: manifest-version-unserved
description: A release stops serving the API version that a user's manifest is written in.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: gauges, version: v1, files: [manifests/gauge-both-versions.yaml]}
  - apply: {objects: [{apiVersion: example.com/v1beta1, kind: Gauge, metadata: {name: mine}}]}
  - id: up
    release: {name: gauges, version: v2, files: [manifests/gauge-v1beta1-unserved.yaml], prune: true}
expect:
  findings: [{rule: objects/unwritable, name: mine, step: up}]
