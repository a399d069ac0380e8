apiVersion: switchback/v1
kind: Scenario
name: port
params: {port: 1}
cluster:
  version: 1.34.3
  extraArgs:
    apiserver: {bind-address: 127.0.0.1, secure-port: $port}
steps:
  - hold: {for: 1s}
