apiVersion: switchback/v1
kind: Scenario
name: two-faults
cluster: {version: 1.34.3, encryption: {keys: [old]}}
steps:
  - apply: {objects: [{apiVersion: v1, kind: Secret, metadata: {name: sealed}}]}
  # On the way down the scheduler goes first.
  - downgrade: {extraArgs: {scheduler: {no-such-flag: "1"}}, encryption: {keys: [new]}}
