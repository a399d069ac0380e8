# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: add-on-changes-namespace-control
description: An add-on that changes its namespace and prunes the old copy leaves nothing behind.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: csi, namespace: kube-system, version: v1, files: [manifests/csi-driver.yaml]}
  - release: {name: csi, namespace: csi, version: v2, files: [manifests/csi-driver.yaml], prune: true}
expect:
  absent: [{rule: orphans/residue}]
