# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: helm-release-removed-api
description: A Helm release's stored manifest names FlowSchema v1beta3, which 1.32 has removed, so Helm cannot upgrade it (helm/helm#11120).
cluster: {version: 1.31.4}
steps:
  - release: {name: flow, version: v1, helm: {chart: charts/flow-v1beta3}}
  - id: up
    upgrade: {to: 1.32.3}
  - release: {name: flow, version: v2, helm: {chart: charts/flow-v1}}
    expectRefusal: no matches for kind "FlowSchema"
expect:
  allowed: [{rule: objects/unwritable, kind: FlowSchema, reason: its manifest names the removed version}]
  findings: [{rule: orphans/reference, kind: Secret, step: up}]
