apiVersion: switchback/v1
kind: Scenario
name: late-write
cluster: {version: 1.34.3}
steps:
  - apply:
      objects:
        - apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: db, namespace: default}
          spec:
            selector: {matchLabels: {app: db}}
            template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: app}]}}
  - restart: {components: [controller-manager]}
