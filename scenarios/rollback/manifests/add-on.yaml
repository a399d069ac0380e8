apiVersion: v1
kind: Namespace
metadata: {name: devices}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: driver, namespace: devices}
data: {driver: accelerator.example.com}
