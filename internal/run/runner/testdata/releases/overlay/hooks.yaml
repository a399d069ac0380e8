apiVersion: v1
kind: Service
metadata: {name: hooks}
spec:
  selector: {app: hooks}
  ports: [{port: 443}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: pools}
webhooks:
  - name: pools.demo.switchback.test
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: ops, name: hooks, path: /validate}}
    rules: [{apiGroups: [demo.switchback.test], apiVersions: [v1], resources: [pools], operations: [CREATE]}]
