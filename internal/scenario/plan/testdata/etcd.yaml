apiVersion: switchback/v1
kind: Scenario
name: etcd
cluster: {version: 1.33.4, controlPlanes: 3}
steps:
  - etcd: {snapshot: before}
  - etcd: {to: 3.6, members: [1]}
  - etcd: {to: 3.5, members: [1], prepare: false}
  - etcd: {to: 3.7}
  - etcd: {to: 3.6, members: [3]}
  - etcd: {cancel: true}
  - upgrade: {to: 1.34.3, featureGates: {A: true}}
  - migrateStorage: {resources: [deviceclasses.resource.k8s.io]}
  - etcd: {restore: before}
