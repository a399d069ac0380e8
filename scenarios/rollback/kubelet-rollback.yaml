# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: kubelet-rollback
description: Upgrade the whole cluster, then take only the kubelets back, as the skew policy allows.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: $to}
  - id: back
    downgrade: {to: $from, nodeGroups: [workers]}
