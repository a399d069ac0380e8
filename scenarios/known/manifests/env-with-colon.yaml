apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: default}
spec:
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
        - name: api
          image: registry.k8s.io/e2e-test-images/busybox:1.36.1-1
          command: [sleep, "2147483647"]
          env:
            - {name: "Cache:Size", value: small}
