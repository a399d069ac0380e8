apiVersion: switchback/v1
kind: Scenario
name: brief
cluster: {version: 1.34.3}
deadlines: {settle: 20s}
steps:
  - hold: {for: 1s}
