{{- $new := .Values.new }}
apiVersion: v1
kind: Secret
metadata: {name: drawn}
stringData: {password: {{ randAlpha 12 }}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: { {{ ternary "renamed" "level" $new }}: high}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: puller}
{{- if not $new }}
imagePullSecrets: [{name: registry}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: nightly}
value: 5
{{- end }}
{{ include "workload" (dict "name" "reader" "spec" "{containers: [{name: main, image: app, envFrom: [{secretRef: {name: drawn}}, {secretRef: {name: given}}], env: [{name: L, valueFrom: {configMapKeyRef: {name: settings, key: level}}}]}]}") }}
{{ include "workload" (dict "name" "puller" "spec" "{serviceAccountName: puller, containers: [{name: main, image: app}]}") }}
{{ include "workload" (dict "name" "reset" "replicas" (ternary 0 3 $new)) }}
{{ include "workload" (dict "name" "ports" "spec" (printf "{containers: [{name: main, image: app, ports: [{name: %s, containerPort: 80}]}]}" (ternary "web" "http" $new))) }}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "@yearly"
  jobTemplate: {spec: {template: {spec: {priorityClassName: nightly, restartPolicy: Never, containers: [{name: main, image: app}]}}}}
---
apiVersion: v1
kind: Service
metadata: {name: ports}
spec: {selector: {app: ports}, ports: [{name: {{ ternary "web" "http" $new }}, port: 80, targetPort: http}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: front}
spec: {defaultBackend: {service: {name: ports, port: {name: http}}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: viewer}
rules: [{apiGroups: [""], resources: [{{ ternary "services" "services, pods" $new }}], verbs: [list]}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pumps.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Pump, plural: pumps}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {speed: {type: integer, default: {{ ternary 2 1 $new }}}}}
            status:
              type: object
              properties:
                conditions:
                  type: array
                  items:
                    type: object
                    required: [{{ ternary "reason" "message" $new }}]
                    properties: {reason: {type: string}, message: {type: string}}
