apiVersion: switchback/v1
kind: Scenario
name: refused-pods
cluster: {version: 1.34.3}
steps:
  - apply:
      objects:
        - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        - apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web, namespace: shop}
          spec:
            selector: {matchLabels: {app: web}}
            template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}
        - apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: db, namespace: shop}
          spec:
            selector: {matchLabels: {app: db}}
            template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: app}]}}
        - apiVersion: apps/v1
          kind: DaemonSet
          metadata: {name: agent, namespace: shop}
          spec:
            selector: {matchLabels: {app: agent}}
            template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: app}]}}
  - patch:
      object: {apiVersion: v1, kind: Namespace, name: shop}
      merge: {metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}
  - replaceNodeGroup: {name: workers, with: {name: new, count: 2}}
