apiVersion: switchback/v1
kind: Matrix
title: Kubernetes upgrades and rollbacks
versions: [1.29, 1.30, 1.31, 1.32, 1.33, 1.34, 1.35, 1.36, 1.37]
include:
  - {versions: [1.29, 1.30], backends: [kind], scenarios: [downgrade]}
  - {versions: [1.33, 1.34], backends: [kind], scenarios: [downgrade]}
  - {versions: [1.36, 1.37], backends: [kind], scenarios: [downgrade]}
notes:
  - rule: health/step
    from: 1.34
    to: 1.33
    backend: kind
    contains: cri-socket
    title: kubeadm 1.33 refuses to go back
    text: >-
      kubeadm 1.34 removes an annotation that 1.33 needs, and installs a CoreDNS that 1.33 refuses to migrate from. Put both back
      first, with your own runtime's socket. kubeadm 1.33.4 then goes back from 1.34.3, and leaves etcd at 3.6.
      That was tried apart from this matrix, with one control plane: "switchback run kubeadm-lost-cri-socket-mended" repeats it.
      StatefulSets that were made on 1.34 still restart.
    commands:
      - kubectl annotate nodes --all --overwrite kubeadm.alpha.kubernetes.io/cri-socket=unix:///run/containerd/containerd.sock
      - kubectl --namespace=kube-system set image deployment/coredns coredns=registry.k8s.io/coredns/coredns:v1.12.0
  - rule: health/step
    from: 1.37
    to: 1.36
    backend: kind
    contains: CoreDNSMigration
    title: kubeadm 1.36 refuses to go back
    text: >-
      kubeadm 1.37.3 installs CoreDNS 1.14.6, which kubeadm 1.36.8 refuses to migrate from. Set the image back to its own, 1.14.2, first.
      That gets past the same refusal from 1.34 to 1.33, and has not been tried on this pair.
    commands:
      - kubectl --namespace=kube-system set image deployment/coredns coredns=registry.k8s.io/coredns/coredns:v1.14.2
  - rule: objects/restarted
    from: 1.34
    to: 1.33
    kind: StatefulSet
    text: >-
      The controller-manager of 1.33 takes a revision that 1.34 wrote for a change of the template, and rolls the pods.
      A StatefulSet from before the upgrade keeps its pods both ways, unless their nodes are drained. Set OnDelete before you go
      back; the pods are then replaced when you delete them or set RollingUpdate again.
  - rule: objects/unwritable
    from: 1.31
    to: 1.30
    kind: Job
    title: &job-title 1.30 cannot write the status of Jobs that 1.31 finished
    text: &job-text >-
      The controller-manager of 1.31 gives every Job that succeeds the condition SuccessCriteriaMet, which the apiserver of 1.30 allows
      only with a successPolicy.
  - {rule: objects/unwritable, from: 1.30, to: 1.31, kind: Job, title: *job-title, text: *job-text}
