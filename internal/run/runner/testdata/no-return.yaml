apiVersion: switchback/v1
kind: Scenario
name: no-return
cluster: {version: 1.33.4}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: 1.34.3}
  - apply:
      objects: [{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: accelerator}, spec: {}}]
