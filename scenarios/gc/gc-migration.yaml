# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: gc-migration
description: Move a deploy tool's tag from an annotation to a label by the safe path, across an upgrade, dropping an object at each hop.
labels: {family: gc-migration}
params:
  from: 1.33.4
  to: 1.34.3
  deploy: [switchback-demo, deploy, $(SWITCHBACK_MANIFESTS)]
cluster: {version: $from}
steps:
  - release: {name: shop, namespace: shop, version: v0, command: $deploy, files: [manifests]}
  - release: {name: shop, version: v.A, command: $deploy, files: [manifests/app.yaml, manifests/banner.yaml]}
  - id: up
    upgrade: {to: $to}
  - release: {name: shop, version: v.B, command: $deploy, files: [manifests/app.yaml]}
expect:
  absent: [{rule: orphans/residue, namespace: shop}]
