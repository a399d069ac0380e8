# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: gc-kubectl-prune
description: kubectl apply --prune collects by label too, but spares the Endpoints that it never applied.
labels: {suite: extended}
params:
  deploy: [kubectl, apply, --prune, --selector, app=shop, --filename, $(SWITCHBACK_MANIFESTS)]
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, namespace: shop, version: v1, command: $deploy, files: [manifests]}
  - release: {name: shop, version: v2, command: $deploy, files: [manifests/app.yaml]}
expect:
  absent: [{rule: orphans/residue}]
