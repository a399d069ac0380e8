# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: etcd-downgrade-unprepared-control
description: With the downgrade enabled first, etcd goes back.
labels: {suite: extended}
cluster: {version: 1.33.4, etcd: "3.5"}
steps:
  - etcd: {to: "3.6"}
  - etcd: {to: "3.5"}
expect:
  absent: [{rule: health/start}]
