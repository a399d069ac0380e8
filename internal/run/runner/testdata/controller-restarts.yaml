apiVersion: switchback/v1
kind: Scenario
name: controller-restarts
params: {afterwards: sleep 600}
cluster: {version: 1.34.3}
deadlines: {settle: 15s}
steps:
  - release:
      name: op
      version: v1
      files: [releases/chart/crds]
      # At first it exits when the API goes away.
      controller:
        command: [sh, -c, 'if kubectl create configmap started; then kubectl get configmaps --watch; exit 1; fi; eval "$AFTERWARDS"']
        env: {AFTERWARDS: $afterwards}
  - restart: {components: [apiserver]}
