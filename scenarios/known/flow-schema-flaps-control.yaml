# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: flow-schema-flaps-control
description: Apiservers of one version leave each other's objects alone.
labels: {suite: extended}
cluster: {version: 1.33.4, controlPlanes: 3}
steps:
  - restart: {members: [2], components: [apiserver]}
  - hold: {for: 150s}
expect:
  absent: [{rule: objects/flapping}]
