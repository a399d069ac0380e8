{{- $own := genCA "own" 1 }}
{{- $pair := genSignedCert "signed" nil (list "signed.default.svc") 1 $own }}
apiVersion: v1
kind: Secret
metadata: {name: signed}
data: {cert.pem: {{ b64enc $pair.Cert }}, key.pem: {{ b64enc $pair.Key }}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: hooks}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: hooks}}
  template: {metadata: {labels: {app: hooks}}, spec: {containers: [{name: main, image: hooks}]}}
{{- range $name, $bundle := dict "injected" "" "signed" (b64enc $own.Cert) "placeholder" "Cg==" }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ $name }}}
spec: {selector: {app: hooks}, ports: [{port: 443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: {{ $name }}}
webhooks:
  - name: {{ $name }}.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {caBundle: "{{ $bundle }}", service: {namespace: default, name: {{ $name }}}}
    rules: [{apiGroups: [""], apiVersions: [v1], resources: [podtemplates], operations: [CREATE, UPDATE]}]
{{- end }}
{{- if .Values.apis }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: default, name: injected}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Pool, plural: pools}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: injected}}}
  versions:
    - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}
    - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {replicas: {type: integer}}}}}}}
{{- end }}
