# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: encryption-key-rollback
description: Rotate the encryption key and migrate, then go back to the configuration that lacks the new key.
params: {version: 1.34.3}
cluster:
  version: $version
  encryption: {resources: [podtemplates], keys: [old]}
steps:
  - apply:
      objects:
        - apiVersion: v1
          kind: PodTemplate
          metadata: {name: confidential}
          template: {spec: {containers: [{name: app, image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1"}]}}
  - id: rotate
    upgrade: {encryption: {resources: [podtemplates], keys: [new, old]}}
  - migrateStorage: {}
  - id: back
    downgrade: {encryption: {resources: [podtemplates], keys: [old]}}
expect:
  findings:
    - {rule: storage/stale, name: confidential, step: rotate, resolved: true}
    - {rule: storage/undecodable, name: confidential, step: back}
  allowed:
    - {rule: health/canary, step: back, reason: no namespace can go while one namespaced resource cannot be listed}
