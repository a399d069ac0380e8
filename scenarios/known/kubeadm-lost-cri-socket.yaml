# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: kubeadm-lost-cri-socket
description: kubeadm 1.34 removes a node annotation that kubeadm 1.33 needs, so 1.33 refuses to go back.
requires: [containers]
params: {from: 1.33.4, to: 1.34.3}
cluster:
  version: $from
  nodeGroups:
    - {name: workers, count: 1}
steps:
  - id: up
    upgrade: {to: $to}
  - id: back
    downgrade: {to: $from}
expect:
  findings:
    - rule: health/step
      step: back
      reason: the control plane's node has lost kubeadm.alpha.kubernetes.io/cri-socket
