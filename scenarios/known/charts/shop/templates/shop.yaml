apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Values.claim }}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels:
        app: shop
        {{ .Values.podLabel }}: web
    spec:
      containers:
        - name: shop
          image: registry.k8s.io/e2e-test-images/busybox:1.36.1-1
          command: [sleep, "2147483647"]
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: {{ .Values.claim }}
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector:
    {{ .Values.serviceLabel }}: web
  ports: [{port: 80}]
