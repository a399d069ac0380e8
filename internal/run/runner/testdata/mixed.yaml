apiVersion: switchback/v1
kind: Scenario
name: mixed
cluster: {version: 1.33.4, controlPlanes: 2, nodeGroups: [{name: workers, count: 1}]}
steps:
  - upgrade: {to: 1.34.3, members: [2], components: [apiserver]}
  - migrateStorage: {resources: [ipaddresses.networking.k8s.io]}
    expectRefusal: apiserver 1 writes v1beta1; apiserver 2 writes v1
  - assert:
      via: 2
      absent: [{apiVersion: v1, kind: ConfigMap, metadata: {name: nothing}}]
      objects: [{apiVersion: resource.k8s.io/v1, kind: DeviceClass}]
    timeout: 1s
    expectRefusal: no such object exists
