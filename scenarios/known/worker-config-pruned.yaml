# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: worker-config-pruned
description: Worker configs carry the minor in their names, but their prune set does not, so the new release deletes what old workers need (k0sproject/k0s#4416).
cluster: {version: 1.33.4}
steps:
  - release:
      name: workers
      namespace: kube-system
      version: "1.33"
      command: [switchback-demo, deploy, --as, v.B, --tag, workers, $(SWITCHBACK_MANIFESTS)]
      files: [manifests/worker-config-1.33.yaml]
  - protect:
      objects: [{apiVersion: v1, kind: ConfigMap, namespace: kube-system, name: worker-config-1.33}]
      groups: ["system:bootstrappers"]
      whileNodesAt: 1.33
  - id: new
    release:
      name: workers
      version: "1.34"
      command: [switchback-demo, deploy, --as, v.B, --tag, workers, $(SWITCHBACK_MANIFESTS)]
      files: [manifests/worker-config-1.34.yaml]
expect:
  findings:
    - {rule: objects/deleted, name: worker-config-1.33, step: new}
    - {rule: access/denied, name: "system:bootstrappers", step: new}
