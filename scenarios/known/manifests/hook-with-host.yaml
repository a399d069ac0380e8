apiVersion: v1
kind: Namespace
metadata:
  name: orders
  labels: {pod-security.kubernetes.io/enforce: baseline}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: proxy, namespace: orders}
spec:
  selector:
    matchLabels: {app: proxy}
  template:
    metadata:
      labels: {app: proxy}
    spec:
      containers:
        - name: proxy
          image: registry.k8s.io/e2e-test-images/busybox:1.36.1-1
          command: [sleep, "2147483647"]
          lifecycle:
            preStop:
              httpGet: {host: localhost, port: 9091, path: /quit}
