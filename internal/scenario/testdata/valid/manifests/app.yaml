---
apiVersion: example.com/v1
kind: Widget
metadata: {name: small, namespace: app}
spec: {note: $from}
---
# nothing here
---
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
  - apiVersion: v1
    kind: Namespace
    metadata: {name: app}
