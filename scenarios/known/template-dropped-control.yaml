# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: template-dropped-control
description: With the feature gate on, 1.32 keeps hostUsers too.
labels: {suite: extended}
cluster: {version: 1.33.4}
steps:
  - apply: {files: [manifests/user-namespace.yaml]}
  - downgrade: {to: 1.32.3, featureGates: {UserNamespacesSupport: true}}
