# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: every-field
description: Give every field a value, restart the cluster and remove the objects. No version changes, so any warning is a false alarm.
labels: {suite: extended}
params: {version: 1.34.3}
cluster: {version: $version}
steps:
  - apply: {fixture: every-field}
  - restart: {}
  - hold: {for: 30s}
  - delete: {fixture: every-field}
