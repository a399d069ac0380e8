apiVersion: switchback/v1
kind: Scenario
name: two-faults
cluster: {version: 1.34.3, encryption: {resources: [podtemplates], keys: [old]}}
steps:
  - apply:
      objects: [{apiVersion: v1, kind: PodTemplate, metadata: {name: sealed}, template: {spec: {containers: [{name: app, image: app}]}}}]
  # On the way down the scheduler goes first.
  - downgrade: {extraArgs: {scheduler: {no-such-flag: "1"}}, encryption: {resources: [podtemplates], keys: [new]}}
