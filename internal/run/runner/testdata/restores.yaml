apiVersion: switchback/v1
kind: Scenario
name: restores
cluster: {version: 1.34.3}
steps:
  - etcd: {snapshot: first}
  - addNodeGroup: {name: late, count: 1}
  - etcd: {restore: first}
  - assert: {objects: [{apiVersion: v1, kind: Node, metadata: {name: late-1}}]}
  - etcd: {restore: first}
