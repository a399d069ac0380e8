apiVersion: switchback/v1
kind: Scenario
name: node-groups
cluster: {version: 1.33.4, nodeGroups: [{name: old, zones: [a, b]}]}
steps:
  - replaceNodeGroup: {name: old, with: {name: early, version: 1.34.3}}
    expectRefusal: disruption budget
  - cordon: {name: early}
  - drain: {name: early}
  - removeNodeGroup: {name: early}
  - replaceNodeGroup: {name: old, with: {name: new, zones: [a, b]}, by: restart}
