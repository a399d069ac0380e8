{{- $new := .Values.new }}
# Each of these changes as it was asked to, or collides with itself in a dry run.
apiVersion: v1
kind: Secret
metadata: {name: given}
stringData: {password: {{ ternary "the-second" "the-first" $new }}}
{{ include "workload" (dict "name" "scaled" "replicas" (ternary 1 3 $new)) }}
{{ include "workload" (dict "name" "rolled" "replicas" 4 "spec" (printf "{serviceAccountName: trimmed, containers: [{name: main, image: app-%t}]}" $new)) }}
{{ include "workload" (dict "name" "snug" "namespace" "full") }}
---
apiVersion: v1
kind: Service
metadata: {name: pinned}
spec: {type: NodePort, selector: {app: rolled}, ports: [{port: 80, nodePort: {{ ternary 30002 30001 $new }}}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: trimmed}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: trimmed}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: viewer}
subjects: [{kind: ServiceAccount, name: trimmed}]
