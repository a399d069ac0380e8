# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: etcd-round-trip
description: Take three etcd members up two minors, and back down by the official procedure.
labels: {suite: extended}
params: {version: 1.34.3}
cluster: {version: $version, controlPlanes: 3, etcd: "3.5"}
steps:
  - apply: {fixture: workloads}
  - etcd: {to: "3.6"}
  - etcd: {to: "3.7"}
  - etcd: {to: "3.6"}
  - etcd: {to: "3.5"}
