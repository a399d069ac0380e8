# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: gc-skip-a-release
description: v.B finds its objects by a label that v0 never wrote, so what leaves the manifests between them stays for ever.
params:
  deploy: [switchback-demo, deploy, $(SWITCHBACK_MANIFESTS)]
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, namespace: shop, version: v0, command: $deploy, files: [manifests]}
  - id: skip
    release: {name: shop, version: v.B, command: $deploy, files: [manifests/app.yaml, manifests/banner.yaml]}
expect:
  findings: [{rule: orphans/residue, name: coupons, step: skip}]
