apiVersion: switchback/v1
kind: Scenario
name: mistakes
cluster:
  version: 1.33.4
  nodeGroups:
    - name: workers
    - name: workers
steps:
  - upgrade: {to: 1.33.1}
  - id: back
    downgrade:
      to: 1.34.3
  - restart: {controlPlanes: [2], nodeGroups: [worker]}
  - apply: {fixture: workloads, via: 3}
  - lead: {member: 2}
  - etcd: {restore: before}
  - etcd: {snapshot: before}
  - etcd: {snapshot: before}
  - etcd: {to: 3.6, members: [4]}
  - removeNodeGroup: {name: workers}
  - removeNodeGroup: {name: workers}
  - exec: {command: [ls], node: control-plane}
expect:
  findings: [{rule: storage/stale, step: bakc}]
  absent:
    - rule: storage/stale
      step: 14
