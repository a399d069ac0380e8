# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: statefulset-rolls-on-upgrade-control
description: The mended patch, and the minor before, leave every workload's pods alone.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3}
variants:
  mended: {from: 1.33.4, to: 1.34.3}
  earlier: {from: 1.32.3, to: 1.33.4}
cluster: {version: $from}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: $to}
expect:
  absent: [{rule: objects/restarted}]
