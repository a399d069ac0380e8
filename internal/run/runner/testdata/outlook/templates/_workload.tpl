{{- define "workload" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .name }}, namespace: {{ .namespace | default "default" }}}
spec:
  {{- with .replicas }}
  replicas: {{ . }}
  {{- end }}
  selector: {matchLabels: {app: {{ .name }}}}
  template:
    metadata: {labels: {app: {{ .name }}}}
    spec: {{ .spec | default "{containers: [{name: main, image: app}]}" }}
{{- end }}
