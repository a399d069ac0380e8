# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: gc-going-back
description: v.A finds its objects by an annotation that v.B no longer writes, so it cannot collect what v.B added.
labels: {suite: extended}
params:
  deploy: [switchback-demo, deploy, $(SWITCHBACK_MANIFESTS)]
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, namespace: shop, version: v.A, command: $deploy, files: [manifests/app.yaml]}
  - release: {name: shop, version: v.B, command: $deploy, files: [manifests/app.yaml, manifests/banner.yaml]}
  - id: back
    release: {name: shop, rollback: true}
expect:
  findings: [{rule: orphans/residue, name: banner, step: back}]
