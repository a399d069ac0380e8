# In a cluster that cannot reach them, the first keeps every namespace from going, and the second refuses every write.
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io}
spec: {group: metrics.k8s.io, version: v1beta1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: shop, name: web, port: 80}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - name: guard.shop.test
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: {namespace: shop, name: web, port: 80}}
    rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"]}]
