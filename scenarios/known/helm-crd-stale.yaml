# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: helm-crd-stale
description: A chart adds a field to a CRD in crds/, which Helm never upgrades.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: valves, version: 1.0.0, helm: {chart: charts/valves-1}}
  - id: up
    release: {name: valves, version: 2.0.0, helm: {chart: charts/valves-2}}
expect:
  findings: [{rule: objects/drifted, kind: CustomResourceDefinition, step: up}]
