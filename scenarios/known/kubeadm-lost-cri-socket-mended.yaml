# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: kubeadm-lost-cri-socket-mended
description: With the annotation and CoreDNS put back, kubeadm 1.33 goes back, and 1.33 then rolls a StatefulSet made on 1.34.
requires: [containers]
params: {from: 1.33.4, to: 1.34.3, coredns: "registry.k8s.io/coredns/coredns:v1.12.0"}
cluster:
  version: $from
steps:
  - id: up
    upgrade: {to: $to}
  - id: late
    apply: {fixture: workloads}
  - id: mend
    exec:
      command: [kubectl, annotate, nodes, --all, --overwrite, "kubeadm.alpha.kubernetes.io/cri-socket=unix:///run/containerd/containerd.sock"]
  # kubeadm 1.33 also refuses to migrate from the CoreDNS of 1.34, which it does not know.
  - exec:
      command: [kubectl, --namespace=kube-system, set, image, deployment/coredns, "coredns=$coredns"]
  - id: back
    downgrade: {to: $from}
expect:
  findings:
    - rule: objects/restarted
      kind: StatefulSet
      name: db
      step: back
      reason: 1.33 sees a new revision in a StatefulSet that was made on 1.34, and replaces its pods
  absent:
    - rule: health/step
