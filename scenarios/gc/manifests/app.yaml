apiVersion: v1
kind: Service
metadata: {name: web, labels: {app: shop}}
spec:
  selector: {app: shop}
  ports: [{port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: shop}}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - {name: main, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1", command: [sleep, "86400"]}
