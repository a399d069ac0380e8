apiVersion: switchback/v1
kind: Scenario
name: slow-controller
cluster: {version: 1.34.3}
steps:
  - release:
      name: op
      version: v1
      files: [releases/chart/crds]
      controller: {command: [sh, -c, 'kubectl get namespaces; sleep 6; kubectl create configmap made; exec sleep 600']}
  - assert: {objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: made}}]}
