apiVersion: apps/v1
kind: Deployment
metadata: {name: builder, namespace: default}
spec:
  selector:
    matchLabels: {app: builder}
  template:
    metadata:
      labels: {app: builder}
    spec:
      hostUsers: false
      containers:
        - name: builder
          image: registry.k8s.io/e2e-test-images/busybox:1.36.1-1
          command: [sleep, "2147483647"]
