apiVersion: switchback/v1
kind: Scenario
name: skew
cluster:
  version: 1.31.4
  controlPlanes: 2
  nodeGroups: [{name: old, zones: [a, b], version: 1.29.4}]
steps:
  - upgrade: {to: 1.33.4}
  - downgrade: {to: 1.32.3, components: [apiserver]}
  - assert: {absent: [{apiVersion: v1, kind: Pod, metadata: {namespace: gone}}], user: someone}
  - addNodeGroup: {name: ancient, version: 1.24.3}
  - downgrade: {to: 1.32.3}
  - removeNodeGroup: {name: ancient}
  - downgrade: {to: 1.31.4}
    expectRefusal: not allowed
  - exec: {command: [sh, -c, "kubectl get nodes"], node: old-2}
