apiVersion: switchback/v1
kind: Scenario
name: releases
params:
  login: {apiVersion: v1, kind: Secret, metadata: {namespace: default, name: login}}
cluster: {version: 1.34.3}
steps:
  - release: {name: definitions, version: v1, helm: {chart: releases/chart, values: {password: hunter2}}}
  # The webhook has no caBundle.
  - release:
      name: hooks
      namespace: ops
      version: v1
      kustomize: releases/overlay
      controller: {command: [switchback-demo, operator], service: hooks}
  - apply: {objects: [{apiVersion: demo.switchback.test/v1, kind: Pool, metadata: {name: served}}]}
  - release: {name: hooks, version: v2, kustomize: releases/overlay, controller: null}
  # With neither a process nor pods, the webhook is dead on any backend.
  - apply: {objects: [{apiVersion: demo.switchback.test/v1, kind: Pool, metadata: {name: unserved}}]}
    expectRefusal: Service ops/hooks has no pods
  - release: {name: hooks, uninstall: true}
  - exec:
      command:
        - sh
        - -ec
        - kubectl create role login --verb get --resource secrets; kubectl create rolebinding login --role login --group readers
  - protect: {objects: [$login], groups: [readers]}
  - release:
      name: careless
      version: v1
      files: [releases/overlay/hooks.yaml]
      command: [sh, -ec, "kubectl apply --filename $SWITCHBACK_MANIFESTS; kubectl delete --ignore-not-found rolebinding login"]
  - release: {name: careless, uninstall: true}
