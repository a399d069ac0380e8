apiVersion: switchback/v1
kind: Scenario
name: collateral
params:
  # A simulated node has room for one of these.
  large: [{name: app, image: app, resources: {requests: {cpu: "20"}}}]
cluster: {version: 1.34.3, nodeGroups: [{name: workers, count: 1}]}
steps:
  - release: {name: toys, version: v1, files: [releases/gadgets.yaml, releases/settings.yaml], prune: true}
  - apply:
      objects:
        - {apiVersion: toys.test/v1, kind: Gadget, metadata: {name: mine}}
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: notes, namespace: toys}}
        - apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            selector: {matchLabels: {app: web}}
            template: {metadata: {labels: {app: web}}, spec: {containers: $large}}
  - addNodeGroup: {name: spare, count: 1}
  # The first preempts web, and the second drives it from the node that it went to.
  - apply:
      objects:
        - apiVersion: v1
          kind: Pod
          metadata: {name: urgent}
          spec: {containers: $large, priorityClassName: system-cluster-critical, nodeSelector: {kubernetes.io/hostname: workers-1}}
  - patch:
      object: {apiVersion: v1, kind: Node, name: spare-1}
      merge: {spec: {taints: [{key: closed, effect: NoExecute}]}}
  - release: {name: toys, version: v2, files: [releases/settings.yaml], prune: true}
