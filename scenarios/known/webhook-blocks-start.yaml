# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: webhook-blocks-start
description: 1.33 must create networking objects in order to start, and a dead webhook refuses them (kubernetes/kubernetes#137356).
deadlines: {start: 40s}
cluster: {version: 1.32.3}
steps:
  - apply:
      objects:
        - apiVersion: admissionregistration.k8s.io/v1
          kind: ValidatingWebhookConfiguration
          metadata: {name: network-policy}
          webhooks:
            - name: network.example.com
              admissionReviewVersions: [v1]
              sideEffects: None
              failurePolicy: Fail
              clientConfig: {url: "https://127.0.0.1:1/"}
              rules: [{apiGroups: [networking.k8s.io], apiVersions: ["*"], operations: [CREATE], resources: ["*"]}]
  - id: up
    upgrade: {to: 1.33.4}
expect:
  findings: [{rule: health/start, step: up}]
