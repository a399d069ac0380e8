# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: two-step-rollback
description: Start the new binaries emulating the old minor, keep working, then go back.
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: $to, emulatedVersion: $from}
  - apply: {fixture: every-resource, as: late}
  - id: back
    downgrade: {to: $from, emulatedVersion: null}
expect:
  absent: [{rule: storage/unserved}, {rule: orphans/residue}]
