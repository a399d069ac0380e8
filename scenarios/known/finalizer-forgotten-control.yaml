# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: finalizer-forgotten-control
description: Release B no longer adds A's finalizer, but still removes it.
labels: {suite: extended}
params:
  pool: {apiVersion: demo.switchback.test/v1, kind: Pool, metadata: {name: main}}
cluster: {version: 1.34.3}
steps:
  - release:
      name: operator
      version: A
      files: [manifests/pool-definition.yaml]
      controller: {command: [switchback-demo, operator, --add-finalizer, --remove-finalizer]}
  - apply: {objects: [$pool]}
  - assert:
      objects: [{apiVersion: demo.switchback.test/v1, kind: Pool, metadata: {finalizers: [demo.switchback.test/drain]}}]
  - release:
      name: operator
      version: B
      files: [manifests/pool-definition.yaml]
      controller: {command: [switchback-demo, operator, --remove-finalizer]}
  - id: delete
    delete: {objects: [$pool]}
