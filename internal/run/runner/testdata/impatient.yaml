apiVersion: switchback/v1
kind: Scenario
name: impatient
cluster: {version: 1.34.3}
budgets: {apiOutage: 1s}
steps:
  - hold: {for: 1s}
