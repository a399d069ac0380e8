# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: feature-gate-cycle
description: Use a feature, switch its gate and API off, and switch them on again.
labels: {suite: extended}
params:
  version: 1.33.4
  gates: {VolumeAttributesClass: true}
  apis: {storage.k8s.io/v1beta1: true}
  gatesOff: {VolumeAttributesClass: false}
cluster: {version: $version, featureGates: $gates, runtimeConfig: $apis}
steps:
  - apply: {fixture: every-resource}
  - id: disable
    downgrade: {featureGates: $gatesOff, runtimeConfig: null}
  - id: enable
    upgrade: {featureGates: $gates, runtimeConfig: $apis}
expect:
  findings: [{rule: storage/unserved, kind: VolumeAttributesClass, step: disable, resolved: true}]
