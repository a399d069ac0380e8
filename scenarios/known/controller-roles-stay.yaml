# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: controller-roles-stay
description: The roles and bindings of two controllers that 1.34 turns on outlast the rollback (kubernetes/kubernetes#125727).
cluster: {version: 1.33.4}
steps:
  - upgrade: {to: 1.34.3}
  - id: back
    downgrade: {to: 1.33.4}
expect:
  findings:
    - {rule: orphans/residue, step: back, kind: ClusterRole, name: "system:controller:resource-claim-controller"}
    - {rule: orphans/residue, step: back, kind: ClusterRoleBinding, name: "system:controller:resource-claim-controller"}
    - {rule: orphans/residue, step: back, kind: ClusterRole, name: "system:controller:volumeattributesclass-protection-controller"}
    - {rule: orphans/residue, step: back, kind: ClusterRoleBinding, name: "system:controller:volumeattributesclass-protection-controller"}
