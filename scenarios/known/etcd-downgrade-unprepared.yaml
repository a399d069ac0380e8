# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: etcd-downgrade-unprepared
description: etcd 3.5 will not start on data that 3.6 has taken over (kubernetes/kubernetes#54027).
cluster: {version: 1.33.4, etcd: "3.5"}
steps:
  - etcd: {to: "3.6"}
  - id: back
    etcd: {to: "3.5", prepare: false}
expect:
  findings: [{rule: health/start, step: back}]
