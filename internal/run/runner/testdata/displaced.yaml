apiVersion: switchback/v1
kind: Scenario
name: displaced
description: Pods lose their nodes in each way, on a scheduler that does not try again when a node is deleted.
cluster:
  version: 1.29.4
  nodeGroups: [{name: old, zones: [a, b, c]}]
steps:
  - apply:
      objects:
        - apiVersion: apps/v1
          kind: Deployment
          metadata: {name: spread}
          spec:
            replicas: 3
            selector: {matchLabels: {app: spread}}
            template:
              metadata: {labels: {app: spread}}
              spec:
                containers: [{name: main, image: none}]
                topologySpreadConstraints:
                  - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: spread}}}
        - apiVersion: apps/v1
          kind: Deployment
          metadata: {name: never-ran}
          spec:
            selector: {matchLabels: {app: never-ran}}
            template:
              metadata: {labels: {app: never-ran}}
              spec: {containers: [{name: main, image: none}], nodeSelector: {disk: tape}}
        - {apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{name: main, image: none}]}}
        - apiVersion: v1
          kind: PersistentVolume
          metadata: {name: disk}
          spec:
            capacity: {storage: 1Mi}
            accessModes: [ReadWriteOnce]
            local: {path: /disk}
            nodeAffinity:
              required: {nodeSelectorTerms: [matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [old-1]}]]}
  - addNodeGroup: {name: new, zones: [a, b]}
  - drain: {name: old}
  # Past its back-off, nothing makes the scheduler try the pod again.
  - hold: {for: 11s}
  - removeNodeGroup: {name: old}
  - addNodeGroup: {name: tainted, zones: [a], taints: [{key: dedicated, value: batch, effect: NoSchedule}]}
  - removeNodeGroup: {name: new}
  - addNodeGroup: {name: last, zones: [a]}
  - apply:
      objects:
        - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: spread}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: spread}}}}
  - replaceNodeGroup: {name: last, with: {name: zoneless}}
deadlines: {drain: 1h, settle: 1h}
