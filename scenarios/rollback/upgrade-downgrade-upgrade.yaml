# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: upgrade-downgrade-upgrade
description: Upgrade, use all that the new version offers, go back, and upgrade again.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: $to}
  - apply: {fixture: every-resource, as: late}
  - id: back
    downgrade: {to: $from}
  - id: again
    upgrade: {to: $to}
expect:
  findings: [{rule: storage/unserved, kind: DeviceClass, step: back, resolved: true}]
  allowed: [{rule: storage/unserved, step: back, resolved: true}]
  absent: [{rule: storage/unserved, resolved: false}]
