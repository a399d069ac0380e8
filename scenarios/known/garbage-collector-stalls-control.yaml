# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: garbage-collector-stalls-control
description: From 1.32 on, the garbage collector goes on without that resource after 30 seconds.
labels: {suite: extended}
cluster: {version: 1.32.3}
steps:
  - apply: {files: [manifests/gauge-v1beta1.yaml]}
  - apply: {files: [manifests/gauge-dead-conversion.yaml]}
  - id: restart
    restart: {components: [controller-manager]}
expect:
  allowed: [{rule: storage/undecodable, kind: Gauge, reason: its conversion webhook is dead}]
  absent: [{rule: health/canary}]
