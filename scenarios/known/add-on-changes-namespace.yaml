# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: add-on-changes-namespace
description: An add-on's default namespace changes and nothing removes the old copy, so both run (kubernetes-sigs/kubespray#9278).
cluster: {version: 1.34.3}
steps:
  - release: {name: csi, namespace: kube-system, version: v1, files: [manifests/csi-driver.yaml]}
  - id: moved
    release: {name: csi, namespace: csi, version: v2, files: [manifests/csi-driver.yaml]}
expect:
  findings: [{rule: orphans/residue, kind: DaemonSet, namespace: kube-system, step: moved}]
