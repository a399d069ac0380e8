apiVersion: v1
kind: Namespace
metadata: {name: database}
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: database}
spec:
  clusterIP: None
  selector: {app: db}
  ports:
    - {name: http, port: 8080, protocol: TCP}
---
# One replica in each zone, with a volume that stays there.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: database}
spec:
  serviceName: db
  replicas: 3
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      terminationGracePeriodSeconds: 1
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector:
            matchLabels: {app: db}
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: db}
      containers:
        - name: db
          image: registry.k8s.io/e2e-test-images/busybox:1.36.1-1
          imagePullPolicy: IfNotPresent
          command: [sh, -c, "date >>/data/index.html && exec httpd -f -p 8080 -h /data"]
          readinessProbe:
            httpGet: {path: /, port: 8080}
            periodSeconds: 2
            timeoutSeconds: 5
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Mi}
---
# Two of the three make a quorum.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db, namespace: database}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: db}
