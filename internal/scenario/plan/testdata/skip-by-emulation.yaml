apiVersion: switchback/v1
kind: Scenario
name: skip-by-emulation
cluster: {version: 1.32.3, nodeGroups: []}
steps:
  - upgrade: {to: 1.34.3, emulatedVersion: 1.32}
  - upgrade: {emulatedVersion: 1.33}
  - upgrade: {to: 1.34.3, emulatedVersion: 1.34}
  - downgrade: {emulatedVersion: 1.33}
  - downgrade: {emulatedVersion: 1.30}
