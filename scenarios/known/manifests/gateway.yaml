# A node agent behind a Service.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: gateway}
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec:
      nodeSelector: {role: edge}
      containers: [{name: main, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1", command: [sleep, "86400"]}]
---
apiVersion: v1
kind: Service
metadata: {name: gateway}
spec:
  selector: {app: gateway}
  ports: [{port: 80}]
