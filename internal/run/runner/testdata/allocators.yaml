apiVersion: switchback/v1
kind: Scenario
name: allocators
cluster: {version: 1.32.3, controlPlanes: 2, runtimeConfig: {networking.k8s.io/v1beta1: "true"}}
steps:
  # From then on, each member keeps its own record of the cluster IPs.
  - upgrade: {members: [2], featureGates: {MultiCIDRServiceAllocator: true, DisableAllocatorDualWrite: true}}
  - apply:
      via: 2
      objects: [{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}]
