apiVersion: apps/v1
kind: DaemonSet
metadata: {name: csi-node}
spec:
  selector: {matchLabels: {app: csi-node}}
  template:
    metadata: {labels: {app: csi-node}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - {name: main, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1", command: [sleep, "86400"]}
