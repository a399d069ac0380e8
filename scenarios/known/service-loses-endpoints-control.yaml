# yaml-language-server: $schema=../schema.json
apiVersion: switchback/v1
kind: Scenario
name: service-loses-endpoints-control
description: The selector changes with the pods' labels.
labels: {suite: extended}
cluster: {version: 1.34.3}
steps:
  - release: {name: shop, version: v1, helm: {chart: charts/shop}}
  - release: {name: shop, version: v2, helm: {chart: charts/shop, values: {podLabel: component, serviceLabel: component}}}
