# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: template-refused-control
description: With the feature gate on, 1.31 admits those names too.
labels: {suite: extended}
cluster: {version: 1.32.3}
steps:
  - apply: {files: [manifests/env-with-colon.yaml]}
  - downgrade: {to: 1.31.4, featureGates: {RelaxedEnvironmentVariableValidation: true}}
