# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: crd-tightens
description: A release narrows a field to an enumeration, so an object that lives on could not be created again.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: valves, version: v1, files: [charts/valves-1/crds]}
  - apply: {objects: [{apiVersion: example.com/v1, kind: Valve, metadata: {name: main}, spec: {position: Open}}]}
  - id: up
    release: {name: valves, version: v2, files: [manifests/valve-enum.yaml]}
expect:
  findings: [{rule: objects/uncreatable, name: main, step: up}]
