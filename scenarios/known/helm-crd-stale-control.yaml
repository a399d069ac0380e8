# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: helm-crd-stale-control
description: The new chart's CRDs are applied before it is.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: valves, version: 1.0.0, helm: {chart: charts/valves-1}}
  - exec: {command: [kubectl, apply, --server-side, --force-conflicts, -f, charts/valves-2/crds]}
  - release: {name: valves, version: 2.0.0, helm: {chart: charts/valves-2}}
