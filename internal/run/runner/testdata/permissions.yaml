apiVersion: switchback/v1
kind: Scenario
name: permissions
cluster: {version: 1.34.3}
steps:
  - downgrade: {to: 1.33.4}
