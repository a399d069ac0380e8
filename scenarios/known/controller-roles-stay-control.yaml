# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: controller-roles-stay-control
description: Nothing stays when 1.34 only emulated 1.33, and no controller's account or binding stays after 1.31.
params: {from: 1.33.4, to: 1.34.3, emulated: null, absent: []}
variants:
  emulated:
    emulated: "1.33"
    absent: [{rule: orphans/residue}]
  # 1.31 adds no object, but the permissions that it adds to existing roles do stay.
  earlier:
    from: 1.30.3
    to: 1.31.4
    absent: [{rule: orphans/residue, kind: ServiceAccount}, {rule: orphans/residue, kind: ClusterRoleBinding}]
cluster: {version: $from}
steps:
  - upgrade: {to: $to, emulatedVersion: $emulated}
  - downgrade: {to: $from, emulatedVersion: null}
expect:
  absent: $absent
