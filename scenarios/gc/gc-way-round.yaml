# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: gc-way-round
description: v.A can be skipped by running v.B once on unchanged manifests with collection off.
labels: {suite: extended}
params:
  deploy: [switchback-demo, deploy, $(SWITCHBACK_MANIFESTS)]
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, namespace: shop, version: v0, command: $deploy, files: [manifests]}
  - release:
      name: shop
      version: v.B
      command: [switchback-demo, deploy, --collect=false, manifests]
      files: [manifests]
  - release: {name: shop, version: v.B, command: $deploy, files: [manifests/app.yaml]}
expect:
  absent: [{rule: orphans/residue}]
