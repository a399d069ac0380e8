# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: restart-twice
description: Apply every fixture, and restart every component twice. Any finding here is a false alarm.
params: {version: 1.34.3}
cluster: {version: $version}
steps:
  - apply: {fixture: workloads}
  - apply: {fixture: every-resource}
  - restart: {}
  - restart: {}
