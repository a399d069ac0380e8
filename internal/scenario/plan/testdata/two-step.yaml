apiVersion: switchback/v1
kind: Scenario
name: two-step
cluster: {version: 1.33.4}
steps:
  - upgrade: {to: 1.34.3, emulatedVersion: 1.33.4}
  - addNodeGroup: {name: during}
  - downgrade: {to: 1.33.4}
  - upgrade: {to: 1.34.3}
  - upgrade: {emulatedVersion: null}
  - upgrade: {to: 1.34.3}
