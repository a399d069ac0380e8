# yaml-language-server: $schema=../scenarios/schema.json
apiVersion: switchback/v1
kind: Scenario
name: settings
description: Store an application's settings, then upgrade.
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - id: seed
    apply:
      objects:
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}, data: {colour: green}}
  - id: up
    upgrade: {to: $to}
