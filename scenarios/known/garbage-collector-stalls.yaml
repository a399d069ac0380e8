# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: garbage-collector-stalls
description: Until 1.32, one resource that cannot be listed stops all garbage collection (kubernetes/kubernetes#101078).
cluster: {version: 1.31.4}
steps:
  - apply: {files: [manifests/gauge-v1beta1.yaml]}
  - apply: {files: [manifests/gauge-dead-conversion.yaml]}
  - id: restart
    restart: {components: [controller-manager]}
expect:
  allowed: [{rule: storage/undecodable, kind: Gauge, reason: its conversion webhook is dead}]
  findings: [{rule: health/canary, step: restart}]
