apiVersion: switchback/v1
kind: Scenario
name: release-mistakes
cluster: {version: 1.33.4}
steps:
  - release: {name: operator, version: v1, helm: {chart: "oci://example.com/op:1"}}
  - release: {name: operator, rollback: true}
  - release: {name: operater, uninstall: true}
  - release: {name: operator, rollback: true, version: v3}
  - protect: {objects: [{apiVersion: v1, kind: ConfigMap, name: config}], whileNodesAt: 1.32}
