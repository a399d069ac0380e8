# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: two-step-upgrade
description: Start the new binaries emulating the old minor, then raise the emulation.
labels: {suite: extended}
params: {from: 1.33.4, to: 1.34.3}
cluster: {version: $from}
steps:
  - apply: {fixture: workloads}
  - upgrade: {to: $to, emulatedVersion: $from}
  - id: raise
    upgrade: {to: $to, emulatedVersion: null}
