# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: snapshot-restore
description: Take a snapshot, upgrade, keep working, then go back by restoring the snapshot.
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {fixture: workloads}
  - etcd: {snapshot: before}
  - upgrade: {to: $to}
  - apply: {fixture: workloads, as: late}
  - id: back
    etcd: {restore: before}
expect:
  absent: [{rule: traffic/lost-write}, {rule: orphans/residue}, {rule: storage/unserved}]
