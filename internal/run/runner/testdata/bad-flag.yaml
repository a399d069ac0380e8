apiVersion: switchback/v1
kind: Scenario
name: bad-flag
cluster: {version: 1.34.3, extraArgs: {scheduler: {no-such-flag: "1"}}}
steps:
  - restart: {}
