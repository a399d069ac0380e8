# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: device-class-undecodable
description: A DeviceClass from 1.31 stays in v1alpha3, which 1.34 cannot decode (kubernetes/kubernetes#132000).
labels: {suite: extended}
cluster:
  version: 1.31.4
  featureGates: {DynamicResourceAllocation: true}
  runtimeConfig: {resource.k8s.io/v1alpha3: true}
steps:
  - apply:
      objects:
        - apiVersion: resource.k8s.io/v1alpha3
          kind: DeviceClass
          metadata: {name: accelerator}
          spec: {selectors: [{cel: {expression: device.driver == "accelerator.example.com"}}]}
  - upgrade: {to: 1.32.3, runtimeConfig: {resource.k8s.io/v1beta1: true}}
  - upgrade: {to: 1.33.4}
  - id: last
    upgrade: {to: 1.34.3}
expect:
  findings:
    - {rule: storage/stale, kind: DeviceClass, name: accelerator}
    - {rule: storage/undecodable, kind: DeviceClass, name: accelerator, step: last}
  allowed:
    - {rule: health/start, step: last, reason: the scheduler cannot list DeviceClasses and so never gets to work}
    - {rule: objects/unwritable, kind: DeviceClass, reason: its manifest stays in v1alpha3}
