apiVersion: switchback/v1
kind: Scenario
name: controller-pod
params:
  operator: {image: operator, args: [--as, $(SWITCHBACK_RELEASE_VERSION)], service: hooks}
cluster: {version: 1.34.3}
steps:
  - release: {name: op, namespace: ops, version: v1, files: [releases/overlay/hooks.yaml], controller: $operator}
  - release: {name: op, version: v2, files: [releases/overlay/hooks.yaml], controller: $operator}
  - assert:
      objects:
        - {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {namespace: ops}, endpoints: [{conditions: {ready: true}}]}
        - apiVersion: v1
          kind: Pod
          metadata: {labels: {app: hooks}}
          spec: {containers: [{args: [v2], env: [{name: SWITCHBACK_WEBHOOK_PORT, value: "443"}]}]}
      absent: [{apiVersion: v1, kind: Pod, spec: {containers: [{args: [v1]}]}}]
