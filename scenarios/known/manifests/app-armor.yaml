apiVersion: apps/v1
kind: Deployment
metadata: {name: labelled}
spec:
  replicas: 0
  selector: {matchLabels: {app: labelled}}
  template:
    metadata: {labels: {app: labelled}}
    spec:
      securityContext: {appArmorProfile: {type: RuntimeDefault}}
      containers: [{name: app, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: untouched}
spec:
  replicas: 0
  selector: {matchLabels: {app: untouched}}
  template:
    metadata: {labels: {app: untouched}}
    spec:
      securityContext: {appArmorProfile: {type: RuntimeDefault}}
      containers: [{name: app, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"}]
