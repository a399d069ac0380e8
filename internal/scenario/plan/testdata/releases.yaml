apiVersion: switchback/v1
kind: Scenario
name: releases
cluster: {version: 1.33.4}
steps:
  - release: {name: op, namespace: ops, version: v1, helm: {chart: "oci://example.com/op:1"}}
  - protect: {objects: [{apiVersion: v1, kind: ConfigMap, name: config}], whileNodesAt: 1.33}
  - release: {name: op, version: v2, helm: {chart: "oci://example.com/op:2"}}
  - release: {name: op, rollback: true}
  - release: {name: op, rollback: true}
  - release: {name: op, uninstall: true}
