apiVersion: v1
kind: ConfigMap
metadata: {name: banner, labels: {app: shop}}
