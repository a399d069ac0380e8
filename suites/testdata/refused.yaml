apiVersion: switchback/v1
kind: Scenario
name: refused
cluster: {version: 1.34.3}
steps:
  - exec: {command: [sh, -c, "echo not today; exit 1"]}
