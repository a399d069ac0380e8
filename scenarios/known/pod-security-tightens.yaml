# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: pod-security-tightens
description: On 1.34 the baseline level refuses a host in a hook, so the next pod is refused (GoogleCloudPlatform/cloud-sql-proxy-operator#739).
cluster: {version: 1.33.4}
steps:
  - apply: {files: [manifests/hook-with-host.yaml]}
  - id: up
    upgrade: {to: 1.34.3}
expect:
  findings: [{rule: workloads/next-pod, name: proxy, step: up}]
