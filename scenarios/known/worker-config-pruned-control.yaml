# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: worker-config-pruned-control
description: With the minor in the prune set and in the new role's name too, an old worker can still read its config.
labels: {suite: extended}
cluster: {version: 1.33.4}
steps:
  - release:
      name: workers
      namespace: kube-system
      version: "1.33"
      command: [switchback-demo, deploy, --as, v.B, --tag, workers-1.33, $(SWITCHBACK_MANIFESTS)]
      files: [manifests/worker-config-1.33.yaml]
  - protect:
      objects: [{apiVersion: v1, kind: ConfigMap, namespace: kube-system, name: worker-config-1.33}]
      groups: ["system:bootstrappers"]
      whileNodesAt: 1.33
  - protect:
      objects:
        - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, namespace: kube-system, name: worker-config}
        - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, namespace: kube-system, name: worker-config}
      whileNodesAt: 1.33
  - id: new
    release:
      name: workers
      version: "1.34"
      command: [switchback-demo, deploy, --as, v.B, --tag, workers-1.34, $(SWITCHBACK_MANIFESTS)]
      files: [manifests/worker-config-1.34-own-role.yaml]
expect:
  absent: [{rule: orphans/residue}]
