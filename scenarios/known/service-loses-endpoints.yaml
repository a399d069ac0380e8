# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: service-loses-endpoints
description: The next chart relabels its pods, and not its Service's selector (prometheus-community/helm-charts#1009).
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, version: v1, helm: {chart: charts/shop}}
  - id: up
    release: {name: shop, version: v2, helm: {chart: charts/shop, values: {podLabel: component}}}
expect:
  findings: [{rule: services/no-endpoints, name: shop, step: up}]
