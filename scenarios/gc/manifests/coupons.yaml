apiVersion: v1
kind: ConfigMap
metadata: {name: coupons, labels: {app: shop}}
