apiVersion: v1
kind: ConfigMap
metadata: {name: worker-config-1.33}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: worker-config}
rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [worker-config-1.33], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: worker-config}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: worker-config}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:bootstrappers"}]
