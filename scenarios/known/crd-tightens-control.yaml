# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: crd-tightens-control
description: The object's value is in the enumeration.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: valves, version: v1, files: [charts/valves-1/crds]}
  - apply: {objects: [{apiVersion: example.com/v1, kind: Valve, metadata: {name: main}, spec: {position: open}}]}
  - release: {name: valves, version: v2, files: [manifests/valve-enum.yaml]}
