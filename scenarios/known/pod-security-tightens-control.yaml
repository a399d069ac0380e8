# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: pod-security-tightens-control
description: A namespace that pins the version of its Pod Security level admits the same pods after the upgrade.
labels: {suite: extended}
cluster: {version: 1.33.4}
steps:
  - apply: {files: [manifests/hook-with-host.yaml]}
  - patch:
      object: {apiVersion: v1, kind: Namespace, name: orders}
      merge: {metadata: {labels: {pod-security.kubernetes.io/enforce-version: v1.33}}}
  - upgrade: {to: 1.34.3}
