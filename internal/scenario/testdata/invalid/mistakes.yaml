apiVersion: switchback/v2
kind: Scenaro
name: has spaces
params: {from: 1.33.4, to: 1.34.x, list: [1], loop: $loop, bad-name: 1}
variants: {a/b: {}}
requires: [container]
cluster:
  version: $form
  controlplanes: 3
  etcd: 1.33
  nodeGroups:
    - {name: Old, count: 0}
    - {name: control-plane, labels: {"a b": c}, taints: [{key: k, effect: Never}]}
  featureGates: A=true
  extraArgs: {kube-apiserver: {--v: 4}}
  encryption: {keys: [a, a], provider: aes}
deadlines: {start: 90, settle: soon}
steps:
  - upgrde: {to: $to}
  - upgrade: {to: $to, members: 1, components: [api-server]}
  - {id: 7, restart: {members: []}, hold: {for: 1s}}
  - id: twice
  - id: twice
    apply: {fixture: workload, files: [broken.yml]}
  - apply: {files: [broken.yaml], as: copy}
  - apply: {objects: [{kind: Pod}, text]}
  - delete:
  - assert: {groups: [a]}
  - patch: {object: {kind: Pod}}
  - exec: {command: "echo $list"}
  - etcd: {snapshot: a, members: [1]}
  - downgrade: {members: [1], controlPlanes: [2], featureGates: {A: maybe, B: }}
  - restart
  -
  - lead: {member: $leader}
    lead: {member: 2}
expect:
  findings: [{rule: unserved}, {kind: Pod}]
---
name: second
