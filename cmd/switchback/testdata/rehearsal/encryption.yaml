apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources: [secrets]
    providers:
      - aesgcm: {keys: [{name: first, secret: YSBrZXkgZm9yIHRlc3RzLCBvZiAzMiBieXRlcy4uLi4=}]}
  - resources: [configmaps]
    providers:
      - aescbc: {keys: [{name: second, secret: YSBrZXkgZm9yIHRlc3RzLCBvZiAzMiBieXRlcy4uLi4=}]}
  - resources: [statefulsets.apps]
    providers:
      - secretbox: {keys: [{name: third, secret: YSBrZXkgZm9yIHRlc3RzLCBvZiAzMiBieXRlcy4uLi4=}]}
