# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: etcd-cancelled-downgrade
description: Take one of three etcd members back, then call the downgrade off and bring it forward again.
params: {version: 1.34.3}
cluster: {version: $version, controlPlanes: 3, etcd: "3.6"}
steps:
  - etcd: {to: "3.5", members: [1]}
  - etcd: {cancel: true}
  - etcd: {to: "3.6", members: [1]}
