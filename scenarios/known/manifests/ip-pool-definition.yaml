apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ippools.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: IPPool, plural: ippools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                blockSize:
                  type: integer
                  x-kubernetes-validations: [{rule: self == oldSelf, message: the block size cannot change}]
