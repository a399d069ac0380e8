apiVersion: apps/v1
kind: Deployment
metadata: {name: server}
spec:
  replicas: 1
  selector:
    matchLabels: {app: server}
  template:
    metadata:
      labels: {app: server}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: server
          image: registry.k8s.io/e2e-test-images/busybox:1.36.1-1
          imagePullPolicy: IfNotPresent
          command: [httpd, -f, -p, "8080"]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: server}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: server}
