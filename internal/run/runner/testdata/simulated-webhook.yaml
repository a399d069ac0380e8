apiVersion: switchback/v1
kind: Scenario
name: simulated-webhook
cluster: {version: 1.34.3}
steps:
  - apply:
      objects:
        - {apiVersion: v1, kind: Service, metadata: {name: hooks}, spec: {selector: {app: hooks}, ports: [{port: 443}]}}
        - {apiVersion: v1, kind: Pod, metadata: {name: hooks, labels: {app: hooks}}, spec: {containers: [{name: main, image: hooks}]}}
        - apiVersion: admissionregistration.k8s.io/v1
          kind: ValidatingWebhookConfiguration
          metadata: {name: secrets}
          webhooks:
            - name: secrets.example.com
              admissionReviewVersions: [v1]
              sideEffects: None
              # The apiserver lets the request through, and says nothing.
              failurePolicy: Ignore
              clientConfig: {service: {namespace: default, name: hooks}}
              rules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE]}]
  - apply: {objects: [{apiVersion: v1, kind: Secret, metadata: {name: unchecked}}]}
