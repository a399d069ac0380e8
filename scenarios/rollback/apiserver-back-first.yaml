# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: apiserver-back-first
description: Take the apiserver back before the scheduler and the controller-manager, against the skew policy.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: $to, components: [apiserver, controller-manager, scheduler]}
  - id: apiserver
    downgrade: {to: $from, components: [apiserver]}
  - id: rest
    downgrade: {to: $from}
