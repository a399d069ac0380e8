# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: gc-endpoints-trap
description: Endpoints inherit their Service's labels and have no owner, so a tool that collects by label alone deletes them.
params:
  deploy: [switchback-demo, deploy, $(SWITCHBACK_MANIFESTS)]
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, namespace: shop, version: v.A, command: $deploy, files: [manifests/app.yaml]}
  - id: naive
    release: {name: shop, version: v.B-naive, command: $deploy, files: [manifests/app.yaml]}
expect:
  findings: [{rule: objects/deleted, kind: Endpoints, name: web, step: naive}]
