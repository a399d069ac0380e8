# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: upgrade
description: Install workloads and one of every resource, then upgrade the whole cluster in the safe order.
labels: {family: upgrade}
params: {from: 1.33.4, to: 1.34.3}
cluster:
  version: $from
steps:
  - id: seed
    apply: {fixture: workloads}
  - apply: {fixture: every-resource}
  - id: up
    upgrade: {to: $to}
