apiVersion: switchback/v1
kind: Scenario
name: waiting
cluster: {version: 1.34.3}
steps:
  - hold: {for: 1h}
  - restart: {}
