apiVersion: switchback/v1
kind: Scenario
name: damage
description: Does one kind of damage for each rule that a single version can show.
deadlines: {deletion: 10s}
cluster: {version: 1.34.3, encryption: {keys: [only]}}
steps:
  - apply:
      objects:
        - {apiVersion: v1, kind: Secret, metadata: {name: credentials}, data: {password: aHVudGVyMi1odW50ZXIy, user: cm9vdA==}}
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: recreated}}
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.com/nobody]}}
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: frozen}, immutable: true, data: {size: "24"}}
        - apiVersion: v1
          kind: ConfigMap
          metadata: {name: collected, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: "1"}]}
        - {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
        - apiVersion: rbac.authorization.k8s.io/v1
          kind: ClusterRoleBinding
          metadata: {name: reader, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: frozen, uid: "2"}]}
          roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
          subjects: [{kind: ServiceAccount, namespace: default, name: reader}]
        - &dials
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: dials.example.com}
          spec: &spec
            group: example.com
            scope: Cluster
            names: {kind: Dial, plural: dials}
            versions: [&old {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        - {apiVersion: example.com/v1beta1, kind: Dial, metadata: {name: volume}}
  - apply:
      objects:
        - <<: *dials
          spec: {<<: *spec, versions: [{<<: *old, storage: false}, {<<: *old, name: v1}]}
  - exec:
      command:
        - sh
        - -ec
        - |
          kubectl delete configmap recreated
          kubectl create configmap recreated
          kubectl create configmap made-by-hand
          kubectl patch secret credentials --type merge --patch '{"data": {"password": null}}'
          kubectl patch crd dials.example.com --subresource status --type merge --patch '{"status": {"storedVersions": ["v1"]}}'
          for round in 1 2; do
            kubectl delete configmap kube-root-ca.crt
            kubectl wait --for create configmap kube-root-ca.crt
          done
  - migrateStorage: {}
  - delete:
      objects:
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: held}}
        - {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
  - apply:
      objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: frozen}, immutable: true, data: {size: "26"}}]
