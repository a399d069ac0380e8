apiVersion: switchback/v1
kind: Scenario
name: node-group-mistakes
cluster: {version: 1.33.4}
steps:
  - cordon: {name: worker}
  - replaceNodeGroup:
      name: workers
      with: {name: workers}
  - replaceNodeGroup:
      name: new
      with: {name: new}
  - drain: {name: workers}
