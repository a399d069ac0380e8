{{- if .Values.api }}
apiVersion: v1
kind: Service
metadata: {name: shop-api}
spec:
  selector: {app: shop}
  ports: [{port: 443}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.stock.example.com
  {{- if .Values.keepAPIService }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
spec:
  group: stock.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: default, name: shop-api}
{{- end }}
