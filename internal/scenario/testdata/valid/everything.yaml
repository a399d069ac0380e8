# Every verb and setting, and most ways of using a param.
apiVersion: switchback/v1
kind: Scenario
name: everything
description: Goes from $from to ${to}, café included.
labels: {family: ha}
params:
  from: 1.30
  to: v1.31.4
  back: $from
  gate: InPlacePodVerticalScaling
  replicas: 3
variants:
  two: {upgraded: [1, 2]}
  one: {upgraded: [1]}
requires: [containers]
cluster:
  version: $from
  controlPlanes: 3
  etcd: 3.5
  nodeGroups:
    - &zonal {name: old, zones: [a, b, c], labels: {disk: ssd}}
  runtimeConfig: {api/beta: true}
  encryption: {keys: [first]}
budgets: {apiOutage: 5s}
deadlines:
  settle: 1m30s
steps:
  - apply: {fixture: workloads, as: early}
  - apply: {files: [manifests], via: 2}
  - apply:
      objects:
        - apiVersion: example.com/v1
          kind: Widget
          metadata: {name: made-on-$from}
          spec:
            replicas: $replicas
            text: !!str $replicas
            version: $from
            since: 2024-01-31
            script: echo $KUBECONFIG $(POD_NAME) $${from} $$from $from_x ${HOME}
  - etcd: {snapshot: before}
  - id: up
    timeout: 10m
    upgrade:
      to: $to
      controlPlanes: $upgraded
      featureGates: {$gate: true}
      runtimeConfig: null
      emulatedVersion: 1.30.3
      extraArgs:
        apiserver: {v: 4}
  - lead: {member: 2}
  - hold: {for: 150s}
  - patch:
      object: {apiVersion: v1, kind: ConfigMap, namespace: app, name: settings}
      merge: {data: {gone: null}}
    expectRefusal: denied
  - assert:
      objects: [{apiVersion: v1, kind: Pod, status: {phase: Running}}]
      absent: [{apiVersion: v1, kind: Secret, metadata: {name: old}}]
      user: someone
      groups: [readers]
  - exec:
      command: [sleep, 1]
  - restart:
  - restart: {}
  - migrateStorage: {}
  - addNodeGroup:
      <<: *zonal
      name: new
      taints: [{key: dedicated, value: db, effect: NoSchedule}]
  - removeNodeGroup: {name: old}
  - delete: {fixture: workloads, as: early}
  - downgrade: {to: $back}
expect:
  findings: [{rule: storage/unserved, step: up, resolved: false}]
  allowed: [{rule: objects/restarted, step: 3}]
