apiVersion: switchback/v1
kind: Scenario
name: freed
params:
  held: {apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [toys.test/hold]}}
cluster: {version: 1.34.3}
deadlines: {deletion: 6s}
steps:
  - apply: {objects: [$held]}
  - delete: {objects: [$held]}
  - release:
      name: op
      version: v1
      files: [releases/chart/crds]
      controller:
        command: [sh, -c, 'kubectl get namespaces; sleep 2; kubectl patch configmap held -p "$FREE"; exec sleep 600']
        env: {FREE: '{"metadata": {"finalizers": null}}'}
