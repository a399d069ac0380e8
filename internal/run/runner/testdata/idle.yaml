apiVersion: switchback/v1
kind: Scenario
name: idle
cluster: {version: 1.34.3}
steps:
  - hold: {for: 1s}
