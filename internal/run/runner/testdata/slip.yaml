apiVersion: switchback/v1
kind: Scenario
name: slip
params: {step: {hold: {for: 1ms}}}
cluster: {version: 1.34.3}
steps:
  - $step
